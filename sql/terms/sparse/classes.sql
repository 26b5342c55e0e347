{# For each class of a term: what ../keyed/forms.sql needs, and as `base` the weight of a key that
   the class lacks. Under `complement` that leaves out a part which all classes share. #}
WITH own AS (
    SELECT value, class, count FROM {{ counts }} AS counts WHERE term = {{ term }}
),
figures AS (
    SELECT classes.*, coalesce(in_class, 0) AS in_class, size, in_all, 1 AS total
    FROM {{ classes }} AS classes
    LEFT JOIN (SELECT class, sum(count) AS in_class FROM own GROUP BY class) AS sums ON sums.class = classes.class
    CROSS JOIN (SELECT count(DISTINCT value) AS size, sum(count) AS in_all FROM own) AS whole
)
SELECT class, place, class_rows, in_class, size, in_all, CASE WHEN size > 0 THEN {{ unseen }} ELSE 0 END AS base
FROM figures
