{# How many rows have no time, and the text of one. A text with digits was meant for a time, so it
   comes before one such as a dash. #}
SELECT
    count(*),
    coalesce(min(CASE WHEN {{ has_match(text, "[0-9]") }} THEN {{ text }} END), min(nullif({{ text }}, '')))
FROM {{ source }}
WHERE {{ time }} IS NULL
