{# The different keys of the sample's rows, numbered from 0: (value, number). #}
SELECT value, row_number() OVER (ORDER BY value) - 1 AS number
FROM (SELECT DISTINCT value FROM {{ keys }} AS row_keys) AS different
