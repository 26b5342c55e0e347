{# The runs that wrote results, oldest first. The join gives a table of format 1 the column that it
   lacks, and changes no other. #}
SELECT results, model, model_serial, model_version, scored_at, definition
FROM bayesdb_results
NATURAL LEFT JOIN (SELECT CAST(NULL AS INTEGER) AS model_version) AS format_1
ORDER BY scored_at
