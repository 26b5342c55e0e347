{# All rows of a table, as runs of a column's values that threads can scan side by side. #}
{% for end in ends %}
SELECT * FROM {{ table }} WHERE {{ line }} <= {{ end }}{% if not loop.first %} AND {{ line }} > {{ loop.previtem }}{% endif %}

UNION ALL
{% endfor %}
SELECT * FROM {{ table }} WHERE {{ line }} > {{ ends[-1] }} OR {{ line }} IS NULL
