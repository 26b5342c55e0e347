{# How far each contribution favours its row's decision over the next likeliest class:
   (line, term, value, number, margin). Only those that do. #}
SELECT * FROM (
    SELECT parts.line, parts.term, parts.value, parts.number, {{ toward }} - {{ against }} AS margin
    FROM ({{ contributions }}) AS parts
    JOIN {{ decided }} AS decided ON decided.line = parts.line
) AS margins
WHERE margin > {{ 1e-9 }}
