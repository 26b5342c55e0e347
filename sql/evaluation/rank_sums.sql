{# For each class: twice the sum of its rows' ranks by its probability, from which ROC AUC follows.
   Rows that tie take the mean of their first and last rank. #}
{% for k in classes %}
SELECT {{ k }}, sum(first_rank + round(reached * {{ rows }}))
FROM (
    SELECT class, rank() OVER by_chance AS first_rank, cume_dist() OVER by_chance AS reached
    FROM {{ labelled }} AS labelled
    WINDOW by_chance AS (ORDER BY p{{ k }})
) AS ranked
WHERE class = {{ k }}
{{ union_all(loop) }}
{% endfor %}
