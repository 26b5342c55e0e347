{# Parts in words, with the rates of any fact that points their way:
   (line, term, number, label, class, rates, amounts...). #}
WITH favouring AS (
    SELECT parts.*, CASE WHEN {{ margin }} > 0 THEN toward ELSE against END AS favoured
    FROM ({{ parts }}) AS parts
    JOIN {{ decided }} AS decided ON decided.line = parts.line
)
SELECT parts.line, parts.term, parts.number, {{ text }}, parts.favoured, facts.rates, {{ amounts }}
FROM favouring AS parts
{{ joins }}
LEFT JOIN {{ facts }} AS facts
    ON facts.term = parts.term AND facts.class = parts.favoured AND facts.value = CASE WHEN parts.term IN ({{ of_means }}) THEN '' ELSE parts.value END
ORDER BY parts.term, parts.value
