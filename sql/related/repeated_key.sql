{# A key that several rows have, as one of them writes it; no row if there is none. #}
SELECT min(written)
FROM {{ keyed }} AS keyed
GROUP BY {{ keys }}
HAVING count(*) > 1
ORDER BY 1
LIMIT 1
