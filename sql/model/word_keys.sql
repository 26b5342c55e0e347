{# A row for each key of each text: the carried columns and `value`. #}
WITH texts AS (
    SELECT
{% for column, value in carried %}
        {{ value }} AS {{ name(column) }},
{% endfor %}
        {{ words }} AS words
    FROM {{ source }}
)
SELECT {% for column, _ in carried %}{{ name(column) }}, {% endfor %}{{ unnest(keys) }} AS value
FROM texts
