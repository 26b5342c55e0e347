{# The runs that wrote results, oldest first. The join matches no row. It only gives a table of
   an older format the column that it lacks. #}
SELECT results, model, model_serial, model_version, scored_at, definition
FROM bayesdb_results
NATURAL LEFT JOIN (SELECT -1 AS model_serial, 0 AS model_version) AS newer
ORDER BY scored_at
