{# As sql/scoring/sum_keys.sql for scaled runs, with each different word cut up once. `runs` reads
   the table different_words. #}
WITH row_words AS (
    SELECT line, value FROM {{ words }} AS words
),
different_words AS (
    SELECT DISTINCT value, value AS whole FROM row_words
),
by_word AS (
    SELECT whole, count(*) AS key_count, count(weights.value) AS known_count
{% for column in columns %}
        , sum(weights.{{ name(column) }}) AS {{ name(column) }}
{% endfor %}
    FROM {{ runs }} AS runs
    LEFT JOIN {{ weights }} AS weights ON weights.value = runs.value
    GROUP BY whole
)
SELECT line AS bayesdb_sum_line, sum(key_count) AS key_count, sum(known_count) AS known_count
{% for column in columns %}
    , sum({{ name(column) }}) / sqrt(CAST(sum(key_count) AS {{ double_type() }})) AS {{ name("bayesdb_" ~ column) }}
{% endfor %}
FROM row_words
JOIN by_word ON by_word.whole = row_words.value
GROUP BY line
