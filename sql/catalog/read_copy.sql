{# For DuckDB: what PostgreSQL's COPY wrote, in which only an unquoted empty value is NULL. #}
FROM read_csv(
    {{ path }}, columns = { {{ types }} }, header = true, delim = ',', quote = '"', escape = '"',
    new_line = '\n', allow_quoted_nulls = false, auto_detect = false, max_line_size = 33554432
)
