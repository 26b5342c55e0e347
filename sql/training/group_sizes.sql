{# How many groups there are, and how many rows are alone in theirs or in none. #}
SELECT count(*), sum(CASE WHEN member = '' OR row_count = 1 THEN row_count ELSE 0 END)
FROM (
    SELECT member, count(*) AS row_count
    FROM (SELECT {{ group }} AS member FROM {{ source }}) AS members
    GROUP BY member
) AS sizes
