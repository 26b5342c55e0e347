{# As roc_steps.sql, from the counts of marks. A mark is twice a step, plus 1 for a member. #}
WITH marks AS (
    SELECT term AS class, CAST(value AS INTEGER) AS mark, row_count FROM ({{ counted }}) AS counted
)
SELECT class, mark - abs(mark % 2) AS step, sum(row_count * abs(mark % 2)) AS members, sum(row_count * (1 - abs(mark % 2))) AS others
FROM marks
GROUP BY 1, 2
