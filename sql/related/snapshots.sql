{# (*keys as written, as_of, label) for each date and each key that was active before it. The
   dates are numbered back from the last, so an event bears on a run of numbers. #}
WITH runs AS (
{% for events, is_outcome, reach in parts %}
    SELECT DISTINCT
        {{ keys }},
        {{ is_outcome }} AS is_outcome,
        greatest(CAST(ceil(({{ last + reach[0] }} - happened) / {{ every }}) AS BIGINT), 0) AS first_number,
        least(CAST(ceil(({{ last + reach[1] }} - happened) / {{ every }}) AS BIGINT), {{ size }}) - 1 AS last_number
    FROM {{ events }} AS events
    WHERE happened IS NOT NULL
    {{ union_all(loop) }}
{% endfor %}
),
numbered AS (
    SELECT {{ keys }}, is_outcome, {{ unnest(series(name("first_number"), name("last_number"))) }} AS number
    FROM runs
    WHERE first_number <= last_number
),
active AS (
    SELECT {{ keys }}, number, max(is_outcome) AS has_outcome
    FROM numbered
    GROUP BY {{ keys }}, number
    HAVING min(is_outcome) = 0
)
SELECT
{% for column in columns %}
    spelt.w{{ loop.index0 }} AS {{ column }},
{% endfor %}
    dates.as_of{% if parts[1:] %},
    CASE WHEN has_outcome = 1 THEN 'yes' ELSE 'no' END AS label{% endif %}

FROM active
JOIN {{ dates }} AS dates USING (number)
JOIN {{ spellings }} AS spelt USING ({{ keys }})
ORDER BY dates.as_of, {{ keys }}
