{# The steps of roc_steps.sql from the highest down, with the members and the others above each.
   Those on the step itself count half. Running sums of integers take half the time of doubles. #}
SELECT
    {% if by %}segment, {% endif %}class,
    step,
    {{ as_double(name("members")) }} AS members,
    {{ as_double(name("others")) }} AS others,
    {{ as_double(name("members_so_far")) }} - members * {{ 0.5 }} AS members_above,
    {{ as_double(name("others_so_far")) }} - others * {{ 0.5 }} AS others_above
FROM (
    SELECT steps.*, sum(members) OVER so_far AS members_so_far, sum(others) OVER so_far AS others_so_far
    FROM (
        SELECT {% if by %}segment, {% endif %}class, step, CAST(members AS BIGINT) AS members, CAST(others AS BIGINT) AS others
        FROM ({{ steps }}) AS counted
    ) AS steps
    WINDOW so_far AS (PARTITION BY {% if by %}segment, {% endif %}class ORDER BY step DESC ROWS UNBOUNDED PRECEDING)
) AS summed
