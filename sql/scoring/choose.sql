{# Adds to each row, as `chosen`, the key whose merit is highest. Of equal ones the first wins. #}
WITH merits AS (
    SELECT scored.*
{% for k, merit in merits.items() %}
        , {{ merit }} AS {{ name(chosen ~ "_" ~ k) }}
{% endfor %}
    FROM {{ scored }} AS scored {{ stage() }}
),
best AS (
    SELECT merits.*, greatest({{ numbered(chosen ~ "_", merits) }}, {{ -1e300 }}) AS {{ name(chosen ~ "_top") }}
    FROM merits {{ stage() }}
)
SELECT {{ kept }}, CASE
{% for k in merits %}
    WHEN {{ name(chosen ~ "_" ~ k) }} >= {{ name(chosen ~ "_top") }} - {{ 1e-12 }} * abs({{ name(chosen ~ "_top") }}) THEN {{ k }}
{% endfor %}
END AS {{ name(chosen) }}
FROM best {{ stage() }}
