{# For each least confidence: how many rows reach it, and how many of those are right. #}
SELECT
{% for least in cuts %}
    count(CASE WHEN {{ confidence }} >= {{ least }} THEN 1 END),
    count(CASE WHEN {{ confidence }} >= {{ least }} AND bayesdb_right = 1 THEN 1 END){{ comma(loop) }}
{% endfor %}
FROM {{ judged }} AS judged
