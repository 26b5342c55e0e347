{# Stores a model's value counts under the names of their terms and classes. A corrected key may
   come as two rows. #}
INSERT INTO bayesdb_value_counts
SELECT {{ model }}, terms.attribute, counts.value, classes.name, counts.count, counts.term,
    counts.row_count, CASE WHEN counts.excess <> 0 THEN counts.count - counts.excess END
FROM (
    SELECT * FROM {{ counts }} AS counts
{% if corrected %}
    WHERE term NOT IN ({{ corrected }})
    UNION ALL
    {# Corrections are few, so a join to them is much quicker than grouping all keys. #}
    SELECT term, value, class, coalesce(plain.count, 0) + coalesce(fixed.count, 0),
        coalesce(plain.row_count, 0) + coalesce(fixed.row_count, 0), coalesce(fixed.excess, 0)
    FROM (
        SELECT * FROM {{ counts }} AS counts
        WHERE term IN ({{ corrected }}) AND excess = 0 AND count <> 0
    ) AS plain
    FULL JOIN (
        SELECT * FROM {{ counts }} AS counts WHERE term IN ({{ corrected }}) AND excess <> 0
    ) AS fixed USING (term, value, class)
{% endif %}
) AS counts
JOIN {{ terms }} AS terms ON terms.term = counts.term
JOIN {{ classes }} AS classes ON classes.class = counts.class
