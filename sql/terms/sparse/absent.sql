{# As ../keyed/absent.sql: (class, log probability). #}
SELECT classes.class, coalesce(gain, 0) - size * ln(1 + exp(base))
FROM {{ classes }} AS classes
LEFT JOIN (
    SELECT class, sum(ln(1 + exp(base)) - ln(1 + exp(base + change))) AS gain FROM {{ changes }} AS changes GROUP BY class
) AS gains ON gains.class = classes.class
