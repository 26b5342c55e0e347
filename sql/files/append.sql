{# Adds the staged rows to a table, numbered on from its last. #}
INSERT INTO {{ table }} ({% if is_numbered %}{{ row }}, {% endif %}{{ columns | map("first") | list }})
SELECT
{% if is_numbered %}
    {{ row }} + (SELECT coalesce(max({{ row }}), 0) FROM {{ table }}),
{% endif %}
{% for column, staged_column in columns %}
    CAST({{ staged_column }} AS {{ types[loop.index0] }}){{ comma(loop) }}
{% endfor %}
FROM {{ staged }}
