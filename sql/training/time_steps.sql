{# The rows in order of time, in at most so many steps: each one's first time, that time as it is
   written, its rows, and its lowest and highest class. Equal times are in one step. #}
WITH times AS (
    SELECT moment, min(written) AS written, count(*) AS row_count, min(class) AS lowest, max(class) AS highest
    FROM (SELECT {{ time }} AS moment, {{ written }} AS written, labels.bayesdb_class AS class FROM {{ source }}) AS timed
    GROUP BY moment
),
stepped AS (
    SELECT times.*, floor((row_number() OVER (ORDER BY moment) - 1) * {{ most | float }} / count(*) OVER ()) AS step
    FROM times
)
SELECT min(moment), min(written), CAST(sum(row_count) AS BIGINT), min(lowest), max(highest)
FROM stepped
GROUP BY step
ORDER BY step
