{# Each scored row once, with the label of its key in outcomes.sql, or NULL. #}
SELECT
{% for column in kept %}
    source.{{ column }},
{% endfor %}
    {% if outcome.family.numeric %}{{ as_double(name("label", "outcomes")) }}{% else %}outcomes.label{% endif %} AS {{ outcome }}
FROM {{ scored }}
LEFT JOIN {{ labels }} AS outcomes ON {% for value in ours %}outcomes.{{ names[loop.index0] }} = {{ value }} AND {% endfor %}TRUE
