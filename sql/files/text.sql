{# A cell of text, or NULL if it is missing. Most cells start with a letter, and need no trimming to tell. #}
CASE
{% if padded %}
    WHEN trim({{ cell }}) NOT IN ({{ markers }}) THEN trim({{ cell }})
{% else %}
    WHEN {{ cell }} >= '@' THEN {{ cell }}
    WHEN trim({{ cell }}) NOT IN ({{ markers }}) THEN {{ cell }}
{% endif %}
END
