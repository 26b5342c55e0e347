{# Every cell of a delimited file, as text. DuckDB is left nothing to guess. #}
FROM read_csv(
    {{ path }},
    columns = { {% for slot in slots %}{{ slot }}: 'VARCHAR'{{ comma(loop) }} {% endfor %} },
    delim = {{ delimiter }}, quote = {{ quote }}, escape = {{ quote }},
    header = {{ header }}, max_line_size = {{ line_bytes }}, buffer_size = {{ 2 * line_bytes + 4000000 }},
    auto_detect = false, strict_mode = true, compression = 'none', hive_partitioning = false
)
