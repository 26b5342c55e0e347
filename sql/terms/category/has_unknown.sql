{# Gives a row if the rows to score have a value that is not spelt as one of training's. #}
SELECT 1
FROM {{ counted }} AS counted
WHERE value <> ''
AND NOT EXISTS (SELECT 1 FROM {{ weights }} AS weights WHERE weights.term = counted.term AND weights.value = counted.value)
LIMIT 1
