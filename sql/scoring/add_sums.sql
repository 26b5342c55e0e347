{# Several tables of sums by line as one: (bayesdb_sum_line, columns...). #}
SELECT bayesdb_sum_line{% for column in columns %}, sum({{ column }}) AS {{ column }}{% endfor %}

FROM (
{% for table in tables %}
    SELECT bayesdb_sum_line, {{ columns }} FROM {{ table }} AS part {{ union_all(loop) }}
{% endfor %}
) AS parts
GROUP BY bayesdb_sum_line
