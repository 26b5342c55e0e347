{# The summed weights of every combination of some categories' values: (value<term>..., channels...). #}
SELECT
{% for term in terms %}
    t{{ term }}.value AS value{{ term }},
{% endfor %}
{% for channel in channels %}
    0{% for term in terms %} + t{{ term }}.{{ channel }}{% endfor %} AS {{ channel }}{{ comma(loop) }}
{% endfor %}
FROM
{% for term in terms %}
    (SELECT * FROM {{ matched }} WHERE term = {{ term }}) AS t{{ term }}{{ comma(loop) }}
{% endfor %}
