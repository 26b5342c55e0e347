{# A value of the column that would not come back from the other type, if there is one. #}
SELECT {{ as_text(column) }}
FROM {{ table }}
WHERE {{ try_cast(try_cast(column, other), own) }} IS DISTINCT FROM {{ column }}
LIMIT 1
