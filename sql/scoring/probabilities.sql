{# Each row's carried columns and its likeliest class, bayesdb_best. A class's probability is
   bayesdb_e<class> / bayesdb_total, and the best one's is 1 / bayesdb_total. Classes come in the
   order that settles ties. #}
WITH sums AS (
{{ sums }}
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
)
SELECT odds.*, {{ total(numbered("bayesdb_e", classes)) }} AS bayesdb_total FROM odds {{ stage() }}
