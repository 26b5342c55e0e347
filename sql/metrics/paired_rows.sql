{# For each labelled row of one side: what identifies it, its group, whether it is right, its log
   loss, and its influence on the ROC AUC. A row without a group is one by itself. #}
SELECT
    {{ place }} AS side,
    {{ row_hash(key) }} AS row_key,
{% if group %}
    CAST(CASE WHEN {{ group }} = '' THEN {{ row_hash(key) }} ELSE {{ row_hash(group) }} END AS {{ text_type() }}) AS unit,
{% else %}
    CAST(NULL AS {{ text_type() }}) AS unit,
{% endif %}
    bayesdb_right AS is_right,
    -ln(greatest(coalesce({{ as_double(chance) }}, 0), {{ least_chance }})) AS loss,
    {{ 0.0 }}
{% for _, is_member in side.steps %}
    + CASE WHEN {{ is_member }} = 1 THEN class{{ loop.index0 }}.of_member ELSE class{{ loop.index0 }}.of_other END
{% endfor %}
    AS influence
FROM {{ side.judged }} AS source
{% for step, _ in side.steps %}
LEFT JOIN (SELECT step, of_member, of_other FROM {{ side.influences }} WHERE class = {{ loop.index0 }}) AS class{{ loop.index0 }}
    ON class{{ loop.index0 }}.step = {{ step }}
{% endfor %}
