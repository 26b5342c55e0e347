{# Each type as SQL spells it, with its category: (oid, spelling, category). #}
SELECT oid, format_type(oid, -1), typcategory FROM pg_type WHERE oid IN ({{ oids }})
