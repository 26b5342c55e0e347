{# How far each contribution favours its row's decision over the next likeliest class:
   (line, term, value, number, margin). #}
SELECT parts.line, parts.term, parts.value, parts.number, {{ margin }} AS margin
FROM ({{ contributions }}) AS parts
JOIN {{ decided }} AS decided ON decided.line = parts.line
