{# Each key of each row of the sample: (row, number). Both count from 0. #}
SELECT row_keys.draw - 1 AS sampled, drawn.number
FROM {{ keys }} AS row_keys
JOIN {{ numbers }} AS drawn ON drawn.value = row_keys.value
