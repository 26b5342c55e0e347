{# A row for each of some cells of each row: the carried columns, `term` and `value`. #}
SELECT
{% for column, value in carried.items() %}
    {{ value }} AS {{ name(column) }},
{% endfor %}
    {{ unnest(array(cells.keys() | list)) }} AS term,
    {{ unnest(array(cells.values() | list)) }} AS value
FROM {{ source }}
