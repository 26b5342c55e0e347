{# The look-up table of some terms: (term, value, w<class>...), a log weight for each key and class.
   Each form has the settings alpha<i>, m<i> and weight<i>. Where alpha falls to 0, a count of 0
   gives a factor of alpha / n: w takes the 1 / n, and z<class> counts the alphas. #}
WITH by_key AS (
    SELECT term, value, sum(count) AS total
{% for k in classes %}
        , sum(CASE WHEN class = {{ k }} THEN count ELSE 0 END) AS n{{ k }}
{% endfor %}
    FROM {{ counts }} AS counts
    WHERE term IN ({{ terms }})
    GROUP BY term, value
),
by_term AS (
    SELECT term, count(*) AS size, sum(total) AS total
{% for k in classes %}
        , sum(n{{ k }}) AS n{{ k }}
{% endfor %}
    FROM by_key
    GROUP BY term
)
SELECT k.term, k.value
{% for k in classes %}
    ,
{% for form in forms %}
{% set i = loop.index0 %}
    + weight{{ i }} *
{% if form == "likelihood" %}
        ln((k.n{{ k }} + alpha{{ i }} + m{{ i }} / size) / (t.n{{ k }} + alpha{{ i }} * size + m{{ i }}))
{% elif form == "lift" %}
        ln((k.n{{ k }} + alpha{{ i }}) / (k.total * t.n{{ k }} / t.total + alpha{{ i }}))
{% elif form == "complement" %}
        ln((t.total - t.n{{ k }} + alpha{{ i }} * size + m{{ i }}) / (k.total - k.n{{ k }} + alpha{{ i }} + m{{ i }} / size))
{% elif form == "bernoulli" %}
        ln((k.n{{ k }} + alpha{{ i }} + m{{ i }} / 2) / (greatest({{ sizes[k] }} - k.n{{ k }}, 0) + alpha{{ i }} + m{{ i }} / 2))
{% elif form == "limit" %}
        CASE WHEN k.n{{ k }} > 0 THEN ln(k.n{{ k }} / t.n{{ k }}) WHEN t.n{{ k }} > 0 THEN -ln(t.n{{ k }}) ELSE -ln(size) END
{% endif %}
{% endfor %}
    AS w{{ k }}
{% if "limit" in forms %}
    , CASE WHEN k.n{{ k }} = 0 AND t.n{{ k }} > 0 THEN 1 ELSE 0 END AS z{{ k }}
{% endif %}
{% endfor %}
FROM by_key AS k
JOIN by_term AS t ON t.term = k.term
JOIN {{ settings }} AS settings ON settings.term = k.term
