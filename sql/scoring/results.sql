{# The rows of a results table: the copied columns, then what scoring adds. #}
SELECT
{% for column in copied %}
    source.{{ column }},
{% endfor %}
{% for column, value in added %}
    {{ value }} AS {{ name(column) }}{{ comma(loop) }}
{% endfor %}
FROM {{ probabilities }} AS source
{% if actual %}
LEFT JOIN {{ classes }} AS actual ON actual.spelling = {{ actual }}
{% endif %}
{% if order %}
ORDER BY source.{{ order }}
{% endif %}
