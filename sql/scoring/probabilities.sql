{# Each row's carried columns, its likeliest class as bayesdb_best, that class's probability as
   bayesdb_confidence, and every class's as bayesdb_p<class>. Classes come in the order that
   settles ties. #}
WITH inputs AS (
    SELECT source.*
{% for column, value in inputs %}
        , {{ value }} AS {{ column }}
{% endfor %}
    FROM {{ source }} {{ stage() }}
),
sums AS (
    SELECT
{% for column in carried %}
        source.{{ column }},
{% endfor %}
{% for channel, parts in sums %}
        {{ total(parts) }} AS {{ name("bayesdb_" ~ channel) }}{{ comma(loop) }}
{% endfor %}
    FROM inputs AS source
{% for join in joins %}
    LEFT JOIN {{ join.table }} AS {{ join.alias }} ON {{ join.condition }}
{% endfor %}
    {{ stage() }}
),
{% if counts_zeros %}
{# Only the classes that the fewest zero counts rule out have a chance. #}
fewest AS (
    SELECT sums.*, least({{ numbered("bayesdb_z", classes) }}, 1000000000) AS bayesdb_fewest FROM sums
),
scores AS (
    SELECT {{ carried }},
{% for k in classes %}
        CASE WHEN bayesdb_z{{ k }} = bayesdb_fewest THEN bayesdb_w{{ k }} ELSE {{ impossible }} END AS bayesdb_w{{ k }}{{ comma(loop) }}
{% endfor %}
    FROM fewest
),
{% endif %}
peaks AS (
    SELECT scores.*, greatest({{ numbered("bayesdb_w", classes) }}, {{ impossible }}) AS bayesdb_peak
    FROM {% if counts_zeros %}scores{% else %}sums AS scores{% endif %} {{ stage() }}
),
odds AS (
    SELECT {{ carried }},
{% for k in classes %}
        {{ odds(name("bayesdb_w" ~ k), name("bayesdb_peak")) }} AS bayesdb_e{{ k }},
{% endfor %}
        CASE
{% for k in classes %}
            WHEN bayesdb_w{{ k }} >= bayesdb_peak - {{ 1e-9 }} THEN {{ k }}
{% endfor %}
        END AS bayesdb_best
    FROM peaks {{ stage() }}
),
totals AS (
    SELECT odds.*, {{ total(numbered("bayesdb_e", classes)) }} AS bayesdb_total FROM odds {{ stage() }}
)
SELECT {{ carried }},
{% for k in classes %}
    bayesdb_e{{ k }} / bayesdb_total AS bayesdb_p{{ k }},
{% endfor %}
    1 / bayesdb_total AS bayesdb_confidence,
    bayesdb_best
FROM totals
