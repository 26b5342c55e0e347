{# Counts several columns in one pass: (term, value, *by, count, row_count). Missing is ''.
   The `fixed` columns hold a constant, which would only slow the grouping. #}
WITH cells AS (
    SELECT
{% for term, value in values %}
        {{ value }} AS v{{ term }},
{% endfor %}
{% for group, value in by %}
        {{ value }} AS {{ group }},
{% endfor %}
        {{ weight or 1 }} AS weight
    FROM {{ source }}
)
SELECT
{% if stacked %}
    CASE place{% for term, _ in values %} WHEN {{ loop.index0 }} THEN {{ term }}{% endfor %} END AS term,
    coalesce(cell, '') AS value,
{% else %}
    CASE{% for term, _ in values %} WHEN grouping(v{{ term }}) = 0 THEN {{ term }}{% endfor %} END AS term,
    coalesce({% for term, _ in values %}{{ as_text(name("v" ~ term)) }}, {% endfor %}'') AS value,
{% endif %}
{% for group, _ in by %}
    {{ group }},
{% endfor %}
{% for group, value in fixed %}
    {{ value }} AS {{ group }},
{% endfor %}
    CAST({% if weight %}sum(weight){% else %}count(*){% endif %} AS {{ double_type() }}) AS count,
    count(*) AS row_count
FROM cells
{% if stacked %}
{{ stacked }}
GROUP BY place, cell{% for group, _ in by %}, {{ group }}{% endfor %}
{% else %}
GROUP BY GROUPING SETS (
{% for term, _ in values %}
    (v{{ term }}{% for group, _ in by %}, {{ group }}{% endfor %}){{ comma(loop) }}
{% endfor %}
)
{% endif %}
