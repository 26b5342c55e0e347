{# Results with each row's rank, and whether the budget reaches it. `last` settles ties. #}
WITH ranked AS (
    SELECT scored.*,
{% if budget and budget.share %}
        greatest(floor(count(*) OVER () * {{ budget.share }} + 1e-9), 1) AS bayesdb_budget,
{% endif %}
        row_number() OVER (
            ORDER BY {{ name(layout.p_ranked) }} DESC, {{ doubt }}{% if last %}, {{ last }}{% endif %}

        ) AS bayesdb_ranked
    FROM ({{ rows }}
    ) AS scored
)
SELECT
{% for column in columns %}
{% if column == layout.rank %}
    bayesdb_ranked AS
{% elif column == layout.chosen %}
    bayesdb_ranked <= {{ budget.rows or name("bayesdb_budget") }} AS
{% endif %}
    {{ name(column) }}{{ comma(loop) }}
{% endfor %}
FROM ranked
