{# The live models, or the archived versions of one model, oldest first. The join matches no row. It
   only gives a table of an older format the columns that it lacks. #}
SELECT model, format_version, serial, trained_at, trained_on, label, method, named,
    coalesce(version, 1), coalesce(last_version, 1), made_by, {{ model is none }} AS live
FROM {{ table }}
NATURAL LEFT JOIN (SELECT 0 AS serial, 0 AS version, 0 AS last_version, '' AS made_by) AS newer
{% if model is not none %}
WHERE model = {{ model }}
{% endif %}
ORDER BY serial
