{# Each row of a source with what its related tables have for it. #}
SELECT
    {% for column in columns %}source.{{ column }}{{ comma(loop) }}{% endfor %}
{% for column, value in added.items() %},
    {{ value }} AS {{ name(column) }}{% endfor %}

FROM {{ source }}
{% for alias, table, keys in joins %}
LEFT JOIN {{ table }} AS {{ alias }}
    ON {% for column, value in keys %}{% if not loop.first %} AND {% endif %}{{ alias }}.{{ column }} = {{ value }}{% endfor %}

{% endfor %}
