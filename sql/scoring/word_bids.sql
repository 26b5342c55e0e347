{# The bid of each word that is a fact for its row's class: (line, bid, shown). #}
SELECT line, {{ formulas("scoring/sharing")("bid", name("margin"), name("fact"), least) }} AS bid, {{ as_text(none) }} AS shown
FROM (
    SELECT parts.line, facts.fact, {{ margin }} AS margin
    FROM ({{ contributions }}) AS parts
    JOIN {{ decided }} AS decided ON decided.line = parts.line
    JOIN {{ facts }} AS facts
        ON facts.term = parts.term AND facts.value = parts.value AND facts.class = decided.toward
    {{ stage() }}
) AS margins
