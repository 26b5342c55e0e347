{# What each column adds to the margin of a row's class over its rival, and the fact that best says
   why: (line, fact, margin). With `amounts` there follow (opposed_fact, place, part_key, portion)
   and what it adds to each class.

   A combination's weight goes to its columns in equal parts. The sum of the formulas (joint
   Gaussians and rules) goes to theirs in portions: by how much they rely on each, times how
   strongly the row's value points the same way. #}
{% set sides = [("", 1), ("opposed_", -1)] if amounts else [("", 1)] %}
WITH margins AS (
    SELECT parts.*, {{ margin }} AS margin FROM ({{ parts }}) AS parts {{ stage() }}
)
{% if is_plain %}
SELECT line, fact, margin FROM margins
{% else %}
, by_column AS (
    SELECT line, place, sum(margin / size) AS margin
{% for side, sign in sides %}
        {# The fact of the key that adds most, found as the low half of a number. #}
        , max(CASE WHEN size = 1 OR {{ sign }} * margin >= {{ least_margin }} THEN
            CAST(floor(1000 * least(1000000, greatest({{ sign }} * margin,
                CASE WHEN size = 1 THEN {{ preference }} * {{ name(side ~ "evidence") }} ELSE 0 END
            ))) AS BIGINT) * 2147483648 + {{ name(side ~ "fact") }}
        END) % 2147483648 AS {{ name(side ~ "fact") }}
{% endfor %}
{% if decided %}
        , max(reliance) AS reliance
        , max(CASE WHEN size = 1 THEN evidence END) AS evidence
        , max(CASE WHEN size = 1 THEN opposed_evidence END) AS opposed_evidence
{% endif %}
{% if amounts %}
        , max(CASE WHEN size = 1 THEN part_key END) AS part_key
{% endif %}
{% for k, amount in amounts.items() %}
        , sum({{ amount }} / size) AS amount{{ k }}
{% endfor %}
    FROM margins AS parts
    JOIN {{ members }} AS members ON members.term = parts.term
    GROUP BY line, place
)
{% if decided %}
, claims AS (
    SELECT by_column.*, remainder,
        reliance * coalesce(CASE WHEN remainder > 0 THEN evidence ELSE opposed_evidence END, 0) AS claim
    FROM by_column
    JOIN (SELECT line, {{ remainder }} AS remainder FROM {{ decided }} AS parts) AS decided ON decided.line = by_column.line
)
, portions AS (
    SELECT claims.*, coalesce(
        claim / nullif(sum(claim) OVER (PARTITION BY line), 0),
        reliance / nullif(sum(reliance) OVER (PARTITION BY line), 0),
        0
    ) AS portion
    FROM claims
)
{% else %}
, portions AS (SELECT by_column.*, 0 AS remainder, 0 AS portion FROM by_column)
{% endif %}
SELECT line, fact, margin + remainder * portion AS margin
{% if amounts %}
    , opposed_fact, place, part_key, portion, {{ numbered("amount", amounts) }}
{% endif %}
FROM portions
{% endif %}
