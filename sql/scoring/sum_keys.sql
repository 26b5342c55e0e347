{# The weights of each row's keys, added up: (bayesdb_sum_line, key_count, known_count, bayesdb_<column>...). #}
SELECT row_keys.line AS bayesdb_sum_line, count(*) AS key_count, count(weights.value) AS known_count
{% for column in columns %}
    , sum(weights.{{ name(column) }}){% if scaled %} / sqrt(count(*)){% endif %} AS {{ name("bayesdb_" ~ column) }}
{% endfor %}
FROM {{ keys }} AS row_keys
LEFT JOIN {{ weights }} AS weights ON weights.value = row_keys.value{% if by_term %} AND weights.term = row_keys.term{% endif %}

GROUP BY row_keys.line
