{# Some columns, and bayesdb_shuffle: a number below the prime that depends only on the seed and
   the row's place. It is a fifth power modulo the prime, so no two rows share one. #}
WITH placed AS (
    SELECT {{ columns }}, ({{ place(line or position()) }} * 1103515245 + {{ seed }}) % {{ prime }} AS bayesdb_place
    FROM {{ source }}
),
squared AS (
    SELECT placed.*, bayesdb_place * bayesdb_place % {{ prime }} AS bayesdb_square FROM placed
)
SELECT
    {{ columns }},
    bayesdb_square * bayesdb_square % {{ prime }} * bayesdb_place % {{ prime }} AS bayesdb_shuffle
FROM squared
