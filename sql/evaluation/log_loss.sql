{# The mean surprise at the actual class, whose probability is taken to be at least 1e-15. #}
SELECT avg(-ln(greatest(coalesce({{ chance }}, 0), {{ 1e-15 }})))
FROM {{ source }}
JOIN {{ classes }} AS actual ON actual.spelling = {{ actual }}
