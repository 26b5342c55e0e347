{# The rows of a source that have all their keys: (k0, k1, ..., *values). #}
SELECT *
FROM (
    SELECT
{% for column, value in values.items() %}
        {{ value }} AS {{ name(column) }},
{% endfor %}
{% for key in keys %}
        {{ key }} AS k{{ loop.index0 }}{{ comma(loop) }}
{% endfor %}
    FROM {{ source }}
) AS keyed
WHERE {% for key in keys %}{% if not loop.first %} AND {% endif %}k{{ loop.index0 }} IS NOT NULL{% endfor %}
