{# The rows of a results table: the copied columns, then what scoring adds. They are among the
   probabilities, or else in `copies`, which shares a `line` with them. #}
SELECT
{% for column in copied %}
    {% if copies %}copies{% else %}source{% endif %}.{{ column }},
{% endfor %}
{% for column, value in added %}
    {{ value }} AS {{ name(column) }}{{ comma(loop) }}
{% endfor %}
{% if copies %}
FROM {{ copies }} AS copies
JOIN {{ probabilities }} AS source ON source.{{ line }} = copies.{{ line }}
{% else %}
FROM {{ probabilities }} AS source
{% endif %}
{% for join in joins %}
LEFT JOIN {{ join.table }} AS {{ join.alias }} ON {{ join.condition }}
{% endfor %}
{% if order %}
ORDER BY {% if copies %}copies{% else %}source{% endif %}.{{ order }}
{% endif %}
