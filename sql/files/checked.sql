{# A converted cell. One that is neither a value nor missing stops the query. #}
coalesce({{ value }}, CASE
    WHEN NOT list_contains([{{ markers }}], lower(trim({{ cell }}, E' \t'))) THEN error({{ misfit }})
    ELSE {{ if_missing }}
END)
