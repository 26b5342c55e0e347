{# The look-up table of some terms: (term, value, w<class>...), a log weight for each key and class.
   It is the weighted sum of the forms in forms.sql, each with its alpha<i>, m<i> and weight<i>.
   Under the form `limit`, z<class> is 1 where the count is 0. #}
{% set formula = formulas("terms/keyed/forms") %}
WITH by_key AS (
    SELECT term, value, sum(count) AS total
{% for k in classes %}
        , sum(CASE WHEN class = {{ k }} THEN count ELSE 0 END) AS n{{ k }}
{% endfor %}
    FROM {{ counts }} AS counts
    WHERE term IN ({{ terms }})
    GROUP BY term, value
),
{% if "correction" in forms %}
{# Few keys of a large vocabulary are corrected, so these sums are kept apart from all keys'. #}
corrected AS (
    SELECT term AS corrected_term, value AS corrected_value
{% for k in classes %}
        , sum(CASE WHEN class = {{ k }} THEN excess ELSE 0 END) AS excess{{ k }}
{% endfor %}
    FROM {{ counts }} AS counts
    WHERE term IN ({{ terms }}) AND excess <> 0
    GROUP BY term, value
),
{% endif %}
by_term AS (
    SELECT term, count(*) AS size, sum(total) AS in_all
{% for k in classes %}
        , sum(n{{ k }}) AS in_class{{ k }}
{% endfor %}
    FROM by_key
    GROUP BY term
)
SELECT by_key.term, value
{% for k in classes %}
    ,
{% for form in forms %}
{% set i = loop.index0 %}
    + weight{{ i }} * {{ formula(form, name("n" ~ k), name("in_class" ~ k), sizes[k], name("alpha" ~ i), name("m" ~ i), name("excess" ~ k), sizes | sum) }}
{% endfor %}
    AS w{{ k }}
{% if "limit" in forms %}
    , CASE WHEN n{{ k }} = 0 AND in_class{{ k }} > 0 THEN 1 ELSE 0 END AS z{{ k }}
{% endif %}
{% endfor %}
FROM by_key
JOIN by_term ON by_term.term = by_key.term
JOIN {{ settings }} AS settings ON settings.term = by_key.term
{% if "correction" in forms %}
LEFT JOIN corrected ON corrected_term = by_key.term AND corrected_value = by_key.value
{% endif %}
