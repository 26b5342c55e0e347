{# A scoring query after the look-up tables and sums that it reads. #}
{% for step, rows in steps %}
{% if loop.first %}WITH {% endif %}{{ step }} AS (
{{ rows }}
){{ comma(loop) }}
{% endfor %}
{{ query }}
