{# Surest first, in at most so many steps: a confidence, the share of judged rows that reach it, and
   their accuracy. Confidences that differ only by rounding are one, since no cut could part them. #}
WITH levels AS (
    SELECT level, {{ as_double(name("size")) }} AS size, {{ as_double(name("hits")) }} AS hits
    FROM (
        SELECT level, count(*) AS size, sum(bayesdb_right) AS hits
        FROM (SELECT floor({{ confidence }} * {{ 1e10 }}) / {{ 1e10 }} AS level, bayesdb_right FROM {{ judged }} AS judged) AS leveled
        GROUP BY level
    ) AS counted
),
running AS (
    SELECT level, sum(size) OVER surer AS size, sum(hits) OVER surer AS hits, sum(size) OVER () AS total
    FROM levels
    WINDOW surer AS (ORDER BY level DESC)
)
SELECT min(level), max(size) / max(total), max(hits) / max(size)
FROM running
GROUP BY ceil(size * {{ steps }} / total)
ORDER BY 2
