{# Results by whether they were chosen and by their label: (chosen, label, rows, expected). #}
SELECT is_chosen, label, count(*), sum(chance)
FROM (
    SELECT source.{{ chosen }} AS is_chosen, coalesce({{ actual }}, '') AS label, source.{{ chance }} AS chance
    FROM {{ source }}
) AS results
GROUP BY is_chosen, label
