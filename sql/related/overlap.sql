{# How two tables' keys overlap: (our rows, our matched rows, their keys, their matched keys). #}
WITH sides AS (
    SELECT {{ keys }}, sum(is_ours) AS our_rows, max(1 - is_ours) AS in_theirs
    FROM (
        SELECT {{ keys }}, 1 AS is_ours FROM {{ ours }} AS ours
        UNION ALL
        SELECT DISTINCT {{ keys }}, 0 AS is_ours FROM {{ theirs }} AS theirs
    ) AS both_sides
    GROUP BY {{ keys }}
)
SELECT
    coalesce(sum(our_rows), 0),
    coalesce(sum(our_rows * in_theirs), 0),
    coalesce(sum(in_theirs), 0),
    count(CASE WHEN our_rows * in_theirs > 0 THEN 1 END)
FROM sides
