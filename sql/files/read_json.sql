{# One row (json) for each item of a file's list, or for each of its top-level values. #}
FROM read_json_objects(
    {{ path }},
    format = 'auto', maximum_object_size = {{ row_bytes }},
    compression = 'uncompressed', hive_partitioning = false
)
