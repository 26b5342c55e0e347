{# The highest serial that results record, and the highest version of one model. #}
SELECT coalesce(max(model_serial), 0), coalesce(max(CASE WHEN model = {{ model }} THEN model_version END), 0)
FROM bayesdb_results
