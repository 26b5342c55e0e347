{# For each class against the rest: in how many pairs its row has the higher probability, a tie
   counting half, and in how many that is in doubt because one step holds several probabilities.
   Coarse steps are 1/4096 wide in log odds; otherwise each probability is a step. #}
{% for k in classes %}
SELECT {{ k }}, sum(members * (others_so_far - others / 2)), sum(CASE WHEN mixed THEN members * others ELSE 0 END)
FROM (
    SELECT members, others, mixed, sum(others) OVER (ORDER BY lowest ROWS UNBOUNDED PRECEDING) AS others_so_far
    FROM (
        SELECT
            min(p{{ k }}) AS lowest,
            min(p{{ k }}) < max(p{{ k }}) AS mixed,
            CAST(count(CASE WHEN class = {{ k }} THEN 1 END) AS {{ double_type() }}) AS members,
            CAST(count(*) - count(CASE WHEN class = {{ k }} THEN 1 END) AS {{ double_type() }}) AS others
        FROM {{ labelled }} AS labelled
{% if coarse %}
        GROUP BY CAST(floor(4096 * ln((p{{ k }} + {{ 1e-290 }}) / (1 - p{{ k }} + {{ 1e-17 }}))) AS INTEGER)
{% else %}
        GROUP BY p{{ k }}
{% endif %}
    ) AS steps
) AS running
{{ union_all(loop) }}
{% endfor %}
