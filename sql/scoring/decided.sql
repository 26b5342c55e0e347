{# For each line, the class that its reasons argue for, and that class's strongest rival:
   (line, toward, against). With `sums`, also what those add to each class, as w<class>. #}
SELECT
    scored.{{ line }} AS line,
{% if ranked is none %}
    {{ first }} AS toward,
    {{ second }} AS against
{% else %}
    {{ ranked }} AS toward,
    CASE WHEN {{ first }} = {{ ranked }} THEN {{ second }} ELSE {{ first }} END AS against
{% endif %}
{% for k in classes if sums %}
    , sums.bayesdb_w{{ k }} AS w{{ k }}
{% endfor %}
FROM {{ scored }} AS scored
{% if sums %}
JOIN ({{ sums }}) AS sums ON sums.line = scored.{{ line }}
{% endif %}
