{# Each key with its commonest spelling: (k0, ..., w0, ..., spellings). #}
SELECT {{ keys }}, {{ written }}, spellings
FROM (
    SELECT
        keyed.*,
        row_number() OVER (PARTITION BY {{ keys }} ORDER BY events DESC, {{ written }}) AS place,
        count(*) OVER (PARTITION BY {{ keys }}) AS spellings
    FROM {{ keyed }} AS keyed
) AS ranked
WHERE place = 1
