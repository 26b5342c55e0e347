{# The cells of a confusion matrix, by spelling: (actual, predicted, rows, log loss, chance, segment).
   Missing is ''. The chance is that of the actual class, and at least 1e-15 in the log loss. #}
WITH cells AS (
    SELECT {{ actual }} AS actual, {{ predicted }} AS predicted, coalesce({{ as_double(chance) }}, 0) AS chance{% if by %}, {{ by }} AS segment{% endif %}

    FROM {{ source }}
)
SELECT
    coalesce({{ as_text(name("actual")) }}, ''),
    coalesce({{ as_text(name("predicted")) }}, ''),
    count(*),
    sum(-ln(greatest(chance, {{ least_chance }}))),
    sum(chance),
    {% if by %}segment{% else %}NULL{% endif %}

FROM cells
GROUP BY actual, predicted{% if by %}, segment{% endif %}
