{# The live models, or the archived versions of one model, oldest first. The join gives a table of
   format 1 the columns that it lacks, and changes no other. #}
SELECT model, format_version, serial, trained_at, trained_on, label, method, named,
    version, last_version, made_by, {{ model is none }} AS live
FROM {{ table }}
NATURAL LEFT JOIN (
    SELECT 1 AS version, 1 AS last_version, CAST(NULL AS {{ text_type() }}) AS made_by
) AS format_1
{% if model is not none %}
WHERE model = {{ model }}
{% endif %}
ORDER BY serial
