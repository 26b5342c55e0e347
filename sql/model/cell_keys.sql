{# The carried columns, and each row's key in some cell terms: the term and its cell in one number,
   or NULL where an axis has no code for the row. Keys are `named` columns, or else each is a row
   of its own, as `value`. #}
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
    SELECT {% if named %}{{ fence() }}{% endif %}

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
SELECT
{% for column, _ in carried %}
    {{ name(column) }},
{% endfor %}
{% for column in named %}
    {{ keys[loop.index0] }} AS {{ column }}{{ comma(loop) }}
{% else %}
    {{ unnest(array(keys)) }} AS value
{% endfor %}
FROM coded
