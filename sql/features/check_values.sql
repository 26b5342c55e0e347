{# For each column: how many values it has; one unusable value and one word, where those can occur;
   and for a number its least, greatest, mean and variance. Above `largest` those would overflow. #}
WITH cells AS (
    SELECT 0 AS first
{% for check in checks %}
{% set j = loop.index0 %}
        , {{ check.value }} AS x{{ j }}
{% for condition in check.conditions %}
        , CASE WHEN {{ condition }} THEN {{ check.text }} END AS text{{ j }}_{{ loop.index0 }}
{% endfor %}
{% endfor %}
    FROM {{ source }} {{ stage() }}
)
SELECT
{% for check in checks %}
{% set j = loop.index0 %}
    count(x{{ j }}){% for _ in check.conditions %}, min(text{{ j }}_{{ loop.index0 }}){% endfor %}

{% if check.has_spread %}
    , min(x{{ j }}), max(x{{ j }})
    , avg({{ bounded(name("x" ~ j), largest) }})
    , var_pop({{ bounded(name("x" ~ j), largest) }})
{% endif %}
    {{ comma(loop) }}
{% endfor %}
FROM cells
