{# A row for each cell term and row: the carried columns, and as `value` the term and its cell in
   one number. It is NULL where an axis has no code for the row. #}
WITH cells AS (
    SELECT
{% for column, value in carried %}
        {{ value }} AS {{ name(column) }},
{% endfor %}
{% for column, value in inputs.items() %}
        {{ value }} AS {{ column }}{{ comma(loop) }}
{% endfor %}
    FROM {{ source }} {{ stage() }}
),
coded AS (
    SELECT
{% for column, _ in carried %}
        cells.{{ name(column) }},
{% endfor %}
{% for column, code in codes %}
        {{ code }} AS {{ column }}{{ comma(loop) }}
{% endfor %}
    FROM cells
{% for table, alias, key in joins %}
    LEFT JOIN {{ table }} AS {{ alias }} ON {{ alias }}.value = cells.{{ key }}
{% endfor %}
    {{ stage() }}
)
SELECT {% for column, _ in carried %}{{ name(column) }}, {% endfor %}{{ unnest(array(keys)) }} AS value
FROM coded
