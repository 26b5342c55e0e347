{# A row for each term that was chosen for a row: (line, fact, margin, value, number). `ranked` has
   the last three side by side for all terms. #}
SELECT line, facts.fact, {{ margin }} AS margin, {{ value }} AS value, {{ number }} AS number
FROM (SELECT ranked.*, {{ unnest(array(chosen)) }} AS chosen_term FROM {{ ranked }} AS ranked) AS chosen
JOIN {{ facts }} AS facts ON facts.term = chosen.chosen_term AND facts.class = chosen.toward
