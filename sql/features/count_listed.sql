{# As count_values.sql, from the rows of listed_cells.sql. #}
SELECT term, coalesce(value, '') AS value,
{% for group in by %}
    {{ name(group) }},
{% endfor %}
    CAST({% if weighted %}sum(weight){% else %}count(*){% endif %} AS {{ double_type() }}) AS count,
    count(*) AS row_count
FROM {{ cells }} AS cells
GROUP BY term, cells.value{% for group in by %}, {{ name(group) }}{% endfor %}
