{# Each spelling of a counted value: (term, value, is_odd, row_count). #}
SELECT term, value, {{ is_odd }} AS is_odd, CAST(sum(row_count) AS BIGINT) AS row_count
FROM {{ counted }} AS counted
GROUP BY term, value
