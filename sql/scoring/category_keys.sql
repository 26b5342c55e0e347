{# A row for each cell of many categories: (line, term, value). #}
SELECT
    source.bayesdb_line AS line,
    {{ unnest(array(terms)) }} AS term,
    {{ unnest(array(values)) }} AS value
FROM {{ source }}
