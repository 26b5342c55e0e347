{# For each counted category: its rows, how many of them are empty, and its number of
   spellings, in which NULL and '' may be two. #}
SELECT term, sum(row_count), sum(CASE WHEN value = '' THEN row_count ELSE 0 END), count(*)
FROM {{ counted }}
GROUP BY term
