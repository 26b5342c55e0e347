{# A value of the column that would not come back from the other type, if there is one. #}
SELECT {{ as_text(column) }}
FROM {{ table }}
WHERE TRY_CAST(TRY_CAST({{ column }} AS {{ other }}) AS {{ own }}) IS DISTINCT FROM {{ column }}
LIMIT 1
