{# For each key and class, its weight and any fact: (term, value, class, weight, fact, evidence).
   `weights` has (term, value, weight columns...), and `facts` the other columns. #}
SELECT term, value, class, sum(weight) AS weight, max(fact) AS fact, max(evidence) AS evidence
FROM (
    SELECT term, value, class, {{ 0.0 }} AS weight, fact, evidence FROM {{ facts }} AS facts
{% if weights %}
    UNION ALL
    SELECT parts.term, parts.value, classes.class, {{ weight }}, NULL, NULL
    FROM {{ weights }} AS parts
    CROSS JOIN {{ classes }} AS classes
{% endif %}
) AS entries
GROUP BY term, value, class
