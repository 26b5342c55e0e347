{# Some figures of each row's key in each of some terms, side by side: (line, bayesdb_<figure><term>...).
   The keys are listed and looked up together, which is quick to plan. #}
WITH row_terms AS (
    SELECT keyed.*, {{ unnest(array(terms)) }} AS bayesdb_term FROM {{ rows }} AS keyed
),
row_keys AS (
    SELECT {{ carried }}, bayesdb_term, {{ key }} AS bayesdb_key FROM row_terms {{ stage() }}
),
figures AS (
    SELECT {{ carried[0] }} AS line, bayesdb_term
{% for figure, value in figures.items() %}
        , {{ value }} AS {{ name(figure) }}
{% endfor %}
    FROM row_keys
{% for alias, side in sides %}
    LEFT JOIN {{ entries }} AS {{ alias }}
        ON {{ alias }}.term = bayesdb_term AND {{ alias }}.value = bayesdb_key AND {{ alias }}.class = {{ side }}
{% endfor %}
    {{ stage() }}
)
SELECT line
{% for term in terms %}
{% for figure in figures %}
    , max(CASE WHEN bayesdb_term = {{ term }} THEN {{ name(figure) }} END) AS {{ name("bayesdb_" ~ figure ~ term) }}
{% endfor %}
{% endfor %}
FROM figures
GROUP BY line
