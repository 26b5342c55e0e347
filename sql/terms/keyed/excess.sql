{# The corrections of the sample's numbered keys, as rows of a model's counts. #}
SELECT {{ term }} AS term, drawn.value, CAST(given.class AS INTEGER) AS class,
    {{ 0.0 }} AS count, CAST(0 AS BIGINT) AS row_count, {{ as_double(name("excess", "given")) }} AS excess
FROM {{ excess }} AS given
JOIN {{ keys }} AS drawn ON drawn.number = given.number
