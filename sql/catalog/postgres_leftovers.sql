{# Our scratch tables whose session has ended, as it does when a run is killed. #}
SELECT relname
FROM pg_class
WHERE relnamespace = to_regnamespace(quote_ident(current_schema()))
    AND relkind = 'r'
    AND relpersistence = 'u'
    AND pg_get_userbyid(relowner) = current_user
    AND substring(relname FROM '^bayesdb_scratch_([0-9]+)_') NOT IN (
        SELECT CAST(pid AS text) FROM pg_stat_activity
    )
