{# What training shows for a class: (fact, term, value, number, class, evidence, label, rates).

   A text key is in `value`, a numbered one in `number`. A key is here only for the classes that
   are clearly commoner among its rows than among all, and `evidence` is the log of that odds ratio.
   A fact about means has no label: the row's own number stands there. #}
WITH
{% if keyed %}
by_key AS (
    SELECT term, value, class,
        {{ as_double(amount) }} AS found,
        {{ as_double(name("total")) }} AS total,
        {{ as_double(none) }} AS number
    FROM (
        SELECT term, value, class, sum({{ amount }}) AS {{ amount }},
            sum(sum({{ amount }})) OVER (PARTITION BY term, value) AS total,
            sum(sum(row_count)) OVER (PARTITION BY term, value) AS key_rows
        FROM {{ counts }} AS counts
        WHERE term IN ({{ keyed }})
        GROUP BY term, value, class
    ) AS summed
    WHERE key_rows >= {{ fewest }}
),
{% endif %}
candidates AS (
    SELECT term, '' AS value, number, class, found, total, label
    FROM {{ counted }} AS counted
    WHERE total >= {{ fewest * unit * 0.999 }}
{% if keyed %}
    UNION ALL
    SELECT parts.term, parts.value, -1, parts.class, parts.found, parts.total, {{ text }}
    FROM by_key AS parts
    {{ joins }}
{% endif %}
),
rated AS (
    SELECT candidates.*, share, name, overall,
        floor({{ 10.0 ** (2 + decimals) }} * found / nullif(total, 0) + 0.5) / {{ 10.0 ** decimals }} AS percent
    FROM candidates
    JOIN {{ classes }} AS classes ON classes.class = candidates.class
),
stated AS (
    SELECT term, value, number, class,
        ln((found + share * {{ unit }}) / (greatest(total - found, 0) + (1 - share) * {{ unit }}) * (1 - share) / share) AS evidence,
        label,
        CAST(CAST(percent AS DECIMAL(18, {{ decimals }})) AS {{ text_type() }})
            || '% are ' || name || ', against ' || overall || '% overall' AS rates
    FROM rated
    WHERE found - total * share > {{ least }} * sqrt(total * {{ unit }} * share * (1 - share))
        AND found >= {{ fewest_found * unit * 0.999 }}
        AND percent > {{ as_double(name("overall")) }} + 1e-9
)
SELECT
    CAST({{ first_fact }} + row_number() OVER (ORDER BY term, number, {{ as_text(name("value")) }}, class) AS INTEGER) AS fact,
    stated.*
FROM stated
WHERE evidence > {{ least_evidence }}
UNION ALL
SELECT fact, term, '', -1, class, {{ 0.0 }}, '', rates FROM {{ means }} AS means
