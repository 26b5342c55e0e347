{# As count.sql without weights, from the rows of sql/features/listed_cells.sql:
   (fold, class, term, rows, count, mean, squared deviations). #}
SELECT fold, class, term, count(*), count(value), avg(value), var_pop(value) * count(value)
FROM {{ cells }} AS cells
GROUP BY fold, class, term
