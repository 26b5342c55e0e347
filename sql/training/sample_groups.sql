{# The sample with equal rows of one class as one: its first draw, its class, its rows and weight in
   the sample and in the whole table, and how many classes have such a row. #}
WITH drawn AS (
    SELECT bayesdb_identity AS identity, bayesdb_class AS class, min(bayesdb_draw) AS draw,
        count(*) AS row_count, sum(bayesdb_weight) AS weight
    FROM {{ sample }}
    GROUP BY bayesdb_identity, bayesdb_class
),
every_row AS (
    SELECT {{ identity }} AS identity, labels.bayesdb_class AS class, {{ weight or 1 }} AS weight
    FROM {{ source }}
),
everywhere AS (
    SELECT identity, class, count(*) AS row_count, sum(weight) AS weight,
        count(*) OVER (PARTITION BY identity) AS classes
    FROM every_row
    WHERE identity IN (SELECT identity FROM drawn)
    GROUP BY identity, class
)
SELECT
    drawn.draw, drawn.class,
    drawn.row_count AS drawn_rows, {{ as_double(name("weight", "drawn")) }} AS drawn_weight,
    everywhere.row_count AS all_rows, {{ as_double(name("weight", "everywhere")) }} AS all_weight,
    everywhere.classes
FROM drawn
JOIN everywhere ON everywhere.identity = drawn.identity AND everywhere.class = drawn.class
ORDER BY drawn.draw
