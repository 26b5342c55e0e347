{# The rows to train on: the source's columns, bayesdb_class and bayesdb_weight. With a seed, also
   bayesdb_shuffle, a number below the prime that depends only on the seed and the row's place. #}
{% if seed is not none %}
WITH placed AS (
    SELECT {{ columns }}, ({{ position() }} * 1103515245 + {{ seed }}) % {{ prime }} AS bayesdb_place
    FROM {{ source }}
)
{% endif %}
SELECT
    {{ columns }},
{% if seed is not none %}
    (bayesdb_place * bayesdb_place % {{ prime }} * bayesdb_place % {{ prime }} * bayesdb_place
        % {{ prime }} * bayesdb_place % {{ prime }}) AS bayesdb_shuffle,
{% endif %}
    labels.bayesdb_class,
    {{ weight or 1 }} AS bayesdb_weight
FROM {% if seed is none %}{{ source }}{% else %}placed AS source{% endif %}

JOIN {{ labels }} AS labels ON labels.bayesdb_label = {{ label }}
{% if weight %}
WHERE {{ weight }} > 0
{% endif %}
