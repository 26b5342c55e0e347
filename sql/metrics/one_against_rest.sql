{# The rows that have a probability of the positive class, and four more columns: the label as one of
   two classes, the likelier of them, and the probability of each. #}
SELECT
{% for column in kept %}
    source.{{ column }},
{% endfor %}
    CASE WHEN {{ label }} IN ({{ members }}) THEN {{ positive }} WHEN {{ label }} IN ({{ others }}) THEN {{ negative }} END AS {{ added[0] }},
    CASE WHEN {{ chance }} > {{ 0.5 }} THEN {{ positive }} ELSE {{ negative }} END AS {{ added[1] }},
    1 - {{ chance }} AS {{ added[2] }},
    {{ chance }} AS {{ added[3] }}
FROM {{ source }}
WHERE {{ chance }} IS NOT NULL
