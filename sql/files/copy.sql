{# Writes a query's rows to a file, in their order. #}
COPY (
    SELECT {{ values }}
    FROM ({{ query }}
    )
) TO {{ path }} ({{ options }})
