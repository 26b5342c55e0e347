{# For each class and each step of its probability, how many rows are of that class and how many are
   not: (segment if any, class, step, members, others). Without the stage, a planner would expect as
   many steps as rows, and sort them. #}
{% for step, is_member in classes %}
SELECT {% if by %}segment, {% endif %}{{ loop.index0 }} AS class, step, sum(is_member) AS members, count(*) - sum(is_member) AS others
FROM (SELECT {% if by %}{{ by }} AS segment, {% endif %}{{ step }} AS step, {{ is_member }} AS is_member FROM {{ source }} {{ stage() }}) AS cells
GROUP BY {% if by %}segment, {% endif %}step
{{ union_all(loop) }}
{% endfor %}
