{# The weight of each class in each fold: (fold, class, count). #}
WITH cells AS (
    SELECT {{ fold }} AS fold, labels.bayesdb_class AS class, {{ weight or 1 }} AS weight
    FROM {{ source }}
)
SELECT fold, class, sum(weight) FROM cells GROUP BY fold, class
