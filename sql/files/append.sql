{# Adds the staged rows to a table, numbered on from its last. #}
INSERT INTO {{ table }} BY NAME
SELECT
{% if is_numbered %}
    {{ row }} + (SELECT coalesce(max({{ row }}), 0) FROM {{ table }}) AS {{ row }},
{% endif %}
{% for column, staged_column in columns %}
    {{ staged_column }} AS {{ column }}{{ comma(loop) }}
{% endfor %}
FROM {{ staged }}
