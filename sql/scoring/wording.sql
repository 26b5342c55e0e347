{# A contribution, called `parts`, in words. Chinese characters are put back together. #}
coalesce(cells.phrase, named.phrase, opening || CASE
    WHEN parts.value IS NULL THEN coalesce({{ keep_group(number, "^(.*)[.]0$") }}, '')
    WHEN closing = '' THEN parts.value
    ELSE CASE
{% for (starts, ends), verb in verbs.items() %}
        WHEN (parts.value LIKE {{ start ~ "%" }}) = {{ starts }} AND (parts.value LIKE {{ "%" ~ end }}) = {{ ends }} THEN {{ verb }}
{% endfor %}
    END || ' "' || CASE WHEN {{ spaced }} = '' THEN replace({{ words }}, ' ', '') ELSE {{ words }} END
END || closing)
