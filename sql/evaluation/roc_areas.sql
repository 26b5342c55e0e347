{# For each class against the rest: in how many pairs its row is on the higher step, the same step
   counting half, and how many pairs share a step. A unit of log odds has `fineness` steps; without
   that, each probability is a step. #}
{% for k, chance, spellings in classes %}
SELECT {{ k }}, sum(members * (others_so_far - others / 2)), sum(members * others)
FROM (
    SELECT members, others, sum(others) OVER (ORDER BY step ROWS UNBOUNDED PRECEDING) AS others_so_far
    FROM (
        SELECT
{% if fineness %}
            CAST(floor({{ fineness }} * ln(({{ chance }} + {{ 1e-290 }}) / (1 - {{ chance }} + {{ 1e-17 }}))) AS INTEGER) AS step,
{% else %}
            {{ chance }} AS step,
{% endif %}
            CAST(count(CASE WHEN {{ actual }} IN ({{ spellings }}) THEN 1 END) AS {{ double_type() }}) AS members,
            CAST(count(*) - count(CASE WHEN {{ actual }} IN ({{ spellings }}) THEN 1 END) AS {{ double_type() }}) AS others
        FROM {{ source }}
        WHERE {{ actual }} NOT IN ({{ blanks }})
        GROUP BY 1
    ) AS steps
) AS running
{{ union_all(loop) }}
{% endfor %}
