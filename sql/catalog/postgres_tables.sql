{# PostgreSQL's tables and views: (schema unless current, name, is_view, comment). Those that the
   search path finds come first. #}
SELECT
    nullif(n.nspname, current_schema()),
    c.relname,
    c.relkind IN ('v', 'f'),
    obj_description(c.oid, 'pg_class')
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
    AND n.nspname <> 'information_schema'
    AND n.nspname NOT LIKE 'pg\_%'
ORDER BY pg_table_is_visible(c.oid) DESC, n.nspname, c.relname
