{# The whole table's counts of the keys in the sample: (number, class, count). #}
SELECT drawn.number, counts.class, counts.count
FROM {{ counts }} AS counts
JOIN {{ keys }} AS drawn ON drawn.value = counts.value
WHERE counts.term = {{ term }}
