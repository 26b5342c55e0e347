{# What each word or tag adds to its row: (line, term, value, number, columns...). #}
WITH row_keys AS (
    SELECT line, value, {% if scaled %}1 / sqrt(count(*) OVER (PARTITION BY line)){% else %}1{% endif %} AS amount
    FROM {{ keys }} AS listed
)
SELECT row_keys.line, {{ term }} AS term, row_keys.value, {{ as_double(none) }} AS number
{% for column in columns %}
    , sum(amount * weights.{{ name(column) }}) AS {{ name(column) }}
{% endfor %}
FROM row_keys
JOIN {{ weights }} AS weights ON weights.value = row_keys.value
GROUP BY row_keys.line, row_keys.value
