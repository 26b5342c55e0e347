{# The counts of runs, from those of the words that have them: (fold, term, value, class, count, row_count). #}
SELECT fold, {{ term }} AS term, value, class, sum(count) AS count, CAST(sum(row_count) AS BIGINT) AS row_count
FROM {{ runs }} AS runs
GROUP BY fold, value, class
