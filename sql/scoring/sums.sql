{# Each row's carried columns, and as bayesdb_<channel> the sum of some parts. Parts may use the
   joined look-up tables and the inputs, which are computed in steps that build on each other. #}
WITH
{% for inputs, joined in steps %}
step{{ loop.index }} AS (
    SELECT {% if joined %}{{ fence() }} {% endif %}{% if loop.first %}{{ carried or 0 }}{% else %}source.*{% endif %}

{% for column, value in inputs.items() %}
        , {{ value }} AS {{ column }}
{% endfor %}
    FROM {% if loop.first %}{{ source }}{% else %}step{{ loop.index0 }} AS source{% endif %}

{% for join in joined %}
    LEFT JOIN {{ join.table }} AS {{ join.alias }} ON {{ join.condition }}
{% endfor %}
    {{ stage() }}
){{ comma(loop) }}
{% endfor %}
SELECT
{% for column in carried %}
    source.{{ column }},
{% endfor %}
{% for column, value in shown.items() %}
    {{ value }} AS {{ column }}{% if sums or not loop.last %},{% endif %}

{% endfor %}
{% for channel, parts in sums.items() %}
    {{ total(parts) }} AS {{ name("bayesdb_" ~ channel) }}{{ comma(loop) }}
{% endfor %}
FROM step{{ steps | length }} AS source
{% for join in joins %}
LEFT JOIN {{ join.table }} AS {{ join.alias }} ON {{ join.condition }}
{% endfor %}
{{ stage() }}
