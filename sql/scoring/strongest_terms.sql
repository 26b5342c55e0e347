{# A row for each term that was chosen for a row: (line, term, value, number, margin). `ranked` has
   those columns side by side for all terms. #}
SELECT line, term, {{ value }} AS value, {{ number }} AS number, {{ margin }} AS margin
FROM (SELECT ranked.*, {{ unnest(array(chosen)) }} AS term FROM {{ ranked }} AS ranked) AS chosen
