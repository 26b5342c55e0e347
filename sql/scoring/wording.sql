{# A contribution, called `parts`, in words. Chinese characters are put back together. #}
coalesce(cells.phrase, named.phrase, opening || CASE
    WHEN parts.value IS NULL THEN coalesce({{ keep_group(number, "^(.*)[.]0$") }}, '')
    WHEN closing = '' THEN parts.value
    WHEN {{ spaced }} = '' THEN replace(parts.value, ' ', '')
    ELSE parts.value
END || closing)
