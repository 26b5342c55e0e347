{# The cells of a confusion matrix, by spelling: (actual, predicted, rows). Missing is ''. #}
WITH cells AS (
    SELECT {{ actual }} AS actual, {{ predicted }} AS predicted FROM {{ source }}
)
SELECT coalesce({{ as_text(name("actual")) }}, ''), coalesce({{ as_text(name("predicted")) }}, ''), count(*)
FROM cells
GROUP BY actual, predicted
