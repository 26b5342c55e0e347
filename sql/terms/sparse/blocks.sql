{# The changes of `width` classes side by side, for the keys that one of them has: (value, block, w0...). #}
SELECT value, place - place % {{ width }} AS block
{% for j in range(width) %}
    , sum(CASE WHEN place % {{ width }} = {{ j }} THEN change ELSE 0 END) AS w{{ j }}
{% endfor %}
FROM {{ changes }} AS changes
GROUP BY 1, 2
