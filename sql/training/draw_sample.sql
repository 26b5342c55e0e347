{# The labelled rows whose shuffle is within their class's bound, numbered by their hash. #}
SELECT
    {{ columns }},
    labels.bayesdb_class,
    {{ weight or 1 }} AS bayesdb_weight,
    {{ identity }} AS bayesdb_identity,
    row_number() OVER (ORDER BY {{ identity }}, labels.bayesdb_class) AS bayesdb_draw
FROM {{ source }}
JOIN {{ bounds }} AS bounds ON bounds.class = labels.bayesdb_class
WHERE source.bayesdb_shuffle <= bounds.share * {{ shuffle_range }}
