{# How a row's margin, that of its class over the rival, is shared among the columns.

   A combination's weight goes to its columns in equal parts. The remainder, which is the sum of the
   formulas (joint Gaussians and rules), goes to theirs in portions: by how much they rely on each,
   times how strongly the row's value points the same way.

   `own` and `rival` are rows of key_entries.sql, for one key and those two classes. #}
{% macro margin(own, rival) %}
(coalesce({{ own }}.weight, 0) - coalesce({{ rival }}.weight, 0))
{% endmacro %}

{# A column is told by the fact of its strongest key. Its own key is as strong as a share of its
   evidence, even where the model has left the work to other terms. #}
{% macro strength(margin, own, share) %}
greatest({{ margin }}, {{ own }}.evidence * {{ share }})
{% endmacro %}

{% macro pointing(own, rival) %}
coalesce(CASE WHEN bayesdb_remainder > 0 THEN {{ own }}.evidence ELSE {{ rival }}.evidence END, 0)
{% endmacro %}

{# If no value points the remainder's way, reliance alone decides. #}
{% macro portion(claim, reliance) %}
CASE WHEN bayesdb_claims > 0 THEN {{ claim }} / bayesdb_claims ELSE {{ reliance }} END
{% endmacro %}

{# A bid is an amount and a fact in one integer, so that `greatest` picks a fact. 0 is no bid. #}
{% macro bid(amount, fact, least) %}
CASE WHEN {{ fact }} > 0 AND {{ amount }} > {{ least }}
    THEN CAST(ceil(least({{ amount }}, 400000) * 10000) AS BIGINT) * 2147483648 + {{ fact }} ELSE 0 END
{% endmacro %}

{% macro fact_of(bid) %}
({{ bid }} % 2147483648)
{% endmacro %}

{% macro highest(bids, below) %}
greatest(0{% for bid in bids %}, {% if below %}CASE WHEN {{ bid }} < {{ below }} THEN {{ bid }} ELSE 0 END{% else %}{{ bid }}{% endif %}{% endfor %})
{% endmacro %}

{# Columns that are told by the same fact make one reason. `columns` has (fact, margin). #}
{% macro merged(fact, columns) %}
(0{% for other, margin in columns %} + CASE WHEN {{ other }} = {{ fact }} AND {{ margin }} > 0 THEN {{ margin }} ELSE 0 END{% endfor %})
{% endmacro %}
