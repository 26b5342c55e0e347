{# The rows that have a label: its class, and p<class> for some classes. #}
SELECT actual.class
{% for k, column in probabilities.items() %}
    , coalesce(source.{{ column }}, 0) AS p{{ k }}
{% endfor %}
FROM {{ source }}
JOIN {{ classes }} AS actual ON actual.spelling = {{ actual }}
