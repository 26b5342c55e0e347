{# For each category: the share of rows that would have to change value for the scored rows to look
   like training's, and how large that share would be by chance alone. #}
WITH both_sides AS (
    SELECT term, value, count AS trained, 0 AS scored FROM {{ counts }} AS counts WHERE term IN ({{ terms }})
    UNION ALL
    SELECT term, CASE WHEN missing THEN '' ELSE coalesce(shown, value) END, 0, row_count FROM {{ matched }} AS matched WHERE term IN ({{ terms }})
),
by_value AS (
    SELECT term, sum(trained) / {{ trained }} AS trained, sum(scored) / {{ scored }} AS scored
    FROM both_sides
    WHERE value <> ''
    GROUP BY term, value
)
SELECT
    term,
    (sum(abs(trained - scored)) + abs(sum(trained) - sum(scored))) / 2,
    sum(sqrt((trained + scored) / 2))
FROM by_value
GROUP BY term
