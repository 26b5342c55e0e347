{# Of the rows to score, the share whose group training lacks. Then, of the training rows, the share
   that is alone in its group, which is what the first would be after a split at random (Good and
   Turing). `sides` has both sources, each with its group. #}
WITH sizes AS (
    SELECT member, sum(trained) AS trained, sum(1 - trained) AS scored
    FROM (
{% for source, group in sides %}
        SELECT {{ group }} AS member, {{ 1 if loop.first else 0 }} AS trained FROM {{ source }}
{% if loop.first %}
        UNION ALL
{% endif %}
{% endfor %}
    ) AS both_sides
    WHERE member <> ''
    GROUP BY member
)
SELECT
    sum(CASE WHEN trained = 0 THEN scored ELSE 0 END) * {{ 1.0 }} / nullif(sum(scored), 0),
    sum(CASE WHEN trained = 1 THEN 1 ELSE 0 END) * {{ 1.0 }} / nullif(sum(trained), 0)
FROM sizes
