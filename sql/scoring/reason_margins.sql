{# How far each word favours its row's class over the rival, if it is a fact for that class:
   (line, fact, margin). #}
SELECT parts.line, facts.fact, {{ margin }} AS margin
FROM ({{ contributions }}) AS parts
JOIN {{ decided }} AS decided ON decided.line = parts.line
JOIN {{ facts }} AS facts
    ON facts.term = parts.term AND facts.value = parts.value AND facts.class = decided.toward
