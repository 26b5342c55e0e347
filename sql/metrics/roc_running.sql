{# The steps of roc_steps.sql from the highest down, with the members and the others above each.
   Those on the step itself count half. #}
SELECT
    steps.*,
    (sum(members) OVER so_far) - members / 2 AS members_above,
    (sum(others) OVER so_far) - others / 2 AS others_above
FROM (
    SELECT {% if by %}segment, {% endif %}class, step, {{ as_double(name("members")) }} AS members, {{ as_double(name("others")) }} AS others
    FROM ({{ steps }}) AS counted
) AS steps
WINDOW so_far AS (PARTITION BY {% if by %}segment, {% endif %}class ORDER BY step DESC ROWS UNBOUNDED PRECEDING)
