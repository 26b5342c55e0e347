{# The whole table's counts of the keys in the sample: (word, class, count). #}
SELECT words.word, counts.class, counts.count
FROM {{ counts }} AS counts
JOIN (SELECT DISTINCT value, word FROM {{ words }}) AS words ON words.value = counts.value
WHERE counts.term = {{ term }}
