{# How many rows have a weight, the lowest one, and how many rows and classes have one above 0. #}
SELECT
    count({{ weight }}),
    min({{ weight }}),
    count(CASE WHEN {{ weight }} > 0 THEN 1 END),
    count(DISTINCT CASE WHEN {{ weight }} > 0 THEN labels.bayesdb_class END)
FROM {{ source }}
