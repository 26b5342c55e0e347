{# Format 1 has no number of rows beside a count, so the count must stand for it. #}
ALTER TABLE bayesdb_value_counts ADD COLUMN row_count BIGINT;

ALTER TABLE bayesdb_value_counts ADD COLUMN expected {{ double_type() }};

UPDATE bayesdb_value_counts SET row_count = CAST(floor(least(greatest(count, 0), 1e18)) AS BIGINT)
