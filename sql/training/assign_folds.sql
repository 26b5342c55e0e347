{# Each labelled row's (line, bayesdb_fold). Each class is shuffled and dealt out in turn.
   Given `copies`, rows that agree in those values are dealt as one, in the order of their mean class. #}
WITH hands AS (
    SELECT
        source.{{ line }} AS line,
{% if copies %}
        avg(bayesdb_class) OVER copies AS bayesdb_class,
        min(bayesdb_shuffle) OVER copies AS bayesdb_shuffle
    FROM {{ source }}
    WINDOW copies AS (PARTITION BY {{ copies }})
{% else %}
        bayesdb_class,
        bayesdb_shuffle
    FROM {{ source }}
{% endif %}
)
SELECT
    line,
    CAST((dense_rank() OVER (ORDER BY bayesdb_class, bayesdb_shuffle) - 1) % {{ folds }} + 1 AS INTEGER)
        AS bayesdb_fold
FROM hands
