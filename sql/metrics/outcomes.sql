{# For each key of either table: how many scored rows have it, and the least and the greatest of its
   labels. A key that is missing in part is nobody's, and so gets no label. #}
WITH both_sides AS (
    SELECT {% for value in theirs %}{{ value }} AS {{ names[loop.index0] }}, {% endfor %}nullif({{ label }}, '') AS label, 0 AS is_scored
    FROM {{ outcomes }}
    UNION ALL
    SELECT {{ ours }}, NULL, 1
    FROM {{ scored }}
    WHERE {% for value in ours %}{{ value }} IS NOT NULL AND {% endfor %}TRUE
)
SELECT {{ names }}, sum(is_scored) AS scored_rows, min(label) AS label, max(label) AS rival
FROM both_sides
GROUP BY {{ names }}
