{# The parts of sql/scoring/column_parts.sql, after two more columns: the fact that points the way
   of each, in words, and whether there is one that points the other way. #}
SELECT
    facts.label || ': ' || facts.rates,
    CASE WHEN margin > 0 THEN parts.opposed_fact ELSE parts.fact END IS NOT NULL,
    parts.*
FROM ({{ parts }}) AS parts
LEFT JOIN {{ facts }} AS facts
    ON facts.fact = CASE WHEN margin > 0 THEN parts.fact ELSE parts.opposed_fact END
ORDER BY line, place
