{# For DuckDB: the scale and the width of a decimal type that holds some numbers given as text. #}
SELECT
    coalesce(max(length(split_part({{ value }}, '.', 2))), 0) AS scale,
    CASE
        WHEN bool_or(regexp_matches({{ value }}, '[A-Za-z]')) THEN 99
        ELSE scale + coalesce(max(length(split_part({{ value }}, '.', 1))), 0)
    END
FROM {{ table }}
