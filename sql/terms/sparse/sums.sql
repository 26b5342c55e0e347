{# As sql/scoring/sum_keys.sql, from the tables of blocks.sql and classes.sql. #}
WITH row_keys AS (
    SELECT line, value FROM {{ keys }} AS listed
),
by_line AS (
    SELECT line, count(*) AS key_count, count(known.value) AS known_count
    FROM row_keys
    LEFT JOIN (SELECT DISTINCT value FROM {{ counts }} AS counts WHERE term = {{ term }}) AS known ON known.value = row_keys.value
    GROUP BY line
),
by_block AS (
    SELECT line, block{% for j in range(width) %}, sum(w{{ j }}) AS w{{ j }}{% endfor %}

    FROM row_keys
    JOIN {{ blocks }} AS blocks ON blocks.value = row_keys.value
    GROUP BY line, block
)
SELECT by_line.line AS bayesdb_sum_line, key_count, known_count
{% for k, base in bases.items() %}
    , (coalesce(b{{ loop.index0 // width }}.w{{ loop.index0 % width }}, 0) + known_count * {{ base }}){% if scaled %} / sqrt(key_count){% endif %} AS bayesdb_w{{ k }}
{% endfor %}
FROM by_line
{% for first in range(0, bases | length, width) %}
LEFT JOIN (SELECT * FROM by_block WHERE block = {{ first }}) AS b{{ loop.index0 }} ON b{{ loop.index0 }}.line = by_line.line
{% endfor %}
