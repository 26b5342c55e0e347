{# Category counts with all spellings of a value added up:
   (fold, term, value, class, count, row_count). Most values have one spelling, and need no sum. #}
WITH merged AS (
    SELECT spellings.term, spellings.value, spellings.shown
    FROM {{ spellings }} AS spellings
    JOIN (
        SELECT DISTINCT term, shown FROM {{ spellings }} AS spellings WHERE value <> shown OR shown = ''
    ) AS several ON several.term = spellings.term AND several.shown = spellings.shown
)
SELECT fold, term, value, class, count, row_count
FROM {{ counted }} AS counted
WHERE NOT EXISTS (SELECT 1 FROM merged WHERE merged.term = counted.term AND merged.value = counted.value)
UNION ALL
SELECT counted.fold, counted.term, merged.shown, counted.class, sum(counted.count), CAST(sum(counted.row_count) AS BIGINT)
FROM {{ counted }} AS counted
JOIN merged ON merged.term = counted.term AND merged.value = counted.value
{% if not missing_is_value %}
WHERE merged.shown <> ''
{% endif %}
GROUP BY counted.fold, counted.term, merged.shown, counted.class
