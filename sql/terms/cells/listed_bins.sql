{# As keys.sql for single numbers, from the rows of sql/features/listed_cells.sql and a table of
   (term, low, high, cell_key). The bin of missing numbers has no bounds. #}
SELECT {% for column in carried %}cells.{{ name(column) }}, {% endfor %}bins.cell_key AS value
FROM {{ cells }} AS cells
JOIN {{ bins }} AS bins ON bins.term = cells.term
WHERE CASE WHEN cells.value IS NULL THEN bins.low IS NULL ELSE cells.value >= bins.low AND cells.value < bins.high END
