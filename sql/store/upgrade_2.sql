{# Format 2 has no versions. Each model gets its first number next. #}
ALTER TABLE bayesdb_models ADD COLUMN version INTEGER;

ALTER TABLE bayesdb_models ADD COLUMN last_version INTEGER;

ALTER TABLE bayesdb_models ADD COLUMN made_by {{ text_type() }};

ALTER TABLE bayesdb_results ADD COLUMN model_version INTEGER
