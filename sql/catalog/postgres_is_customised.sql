{# Whether dropping a table would lose something: a grant, a view, an index, a policy, a trigger. #}
SELECT c.relacl IS NOT NULL
    OR c.relrowsecurity
    OR pg_get_userbyid(c.relowner) <> current_user
    OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL)
    OR EXISTS (
        SELECT FROM pg_depend
        WHERE refclassid = CAST('pg_class' AS regclass) AND refobjid = c.oid AND deptype <> 'i'
    )
FROM pg_class AS c
WHERE c.oid = to_regclass({{ table }})
