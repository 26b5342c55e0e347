{# The count of all keys of some terms, by class: (term, class, count). #}
SELECT term, class, sum(count) FROM {{ counts }} AS counts WHERE term IN ({{ terms }}) GROUP BY term, class
