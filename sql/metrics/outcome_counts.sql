{# Of the keys in outcomes.sql that have a label: the scored rows that have one, all other scored
   rows, the keys of no scored row, and those of several. #}
SELECT
    sum(scored_rows),
    (SELECT count(*) FROM {{ scored }}) - coalesce(sum(scored_rows), 0),
    count(CASE WHEN scored_rows = 0 THEN 1 END),
    count(CASE WHEN scored_rows > 1 THEN 1 END)
FROM {{ labels }}
WHERE label IS NOT NULL
