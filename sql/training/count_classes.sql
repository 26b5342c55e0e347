{# The weight of each class in each fold: (fold, class, count). #}
WITH cells AS (
    SELECT {{ fold }} AS fold, source.bayesdb_class AS class, source.bayesdb_weight AS weight
    FROM {{ source }}
)
SELECT fold, class, sum(weight) FROM cells GROUP BY fold, class
