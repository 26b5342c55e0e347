{# The rows of a results table: the copied columns, then what scoring adds. #}
SELECT
{% for column in copied %}
    source.{{ column }},
{% endfor %}
{% for column, value in added %}
    {{ value }} AS {{ name(column) }}{{ comma(loop) }}
{% endfor %}
FROM {{ probabilities }} AS source
{% for join in joins %}
LEFT JOIN {{ join.table }} AS {{ join.alias }} ON {{ join.condition }}
{% endfor %}
{% if order %}
ORDER BY source.{{ order }}
{% endif %}
