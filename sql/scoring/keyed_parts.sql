{# Each key of each row, with its weights and what it shows for either class:
   (line, toward, against, term, part_key, columns..., fact, evidence, opposed_fact, opposed_evidence). #}
SELECT row_keys.line, row_keys.toward, row_keys.against, {{ listing.term }} AS term, {{ listing.key }} AS part_key,
{% for column in columns %}
    {% if listing.weights %}coalesce(weights.{{ name(column) }}, 0){% else %}{{ 0.0 }}{% endif %} AS {{ name(column) }},
{% endfor %}
    facts.fact, facts.evidence
{% if has_opposed %}
    , opposed.fact AS opposed_fact, opposed.evidence AS opposed_evidence
{% endif %}
FROM {{ keys }} AS row_keys
{% if listing.weights %}
LEFT JOIN {{ listing.weights }} AS weights ON weights.value = row_keys.value
{% endif %}
LEFT JOIN {{ listing.facts }} AS facts ON facts.value = row_keys.value AND facts.class = row_keys.toward
{% if has_opposed %}
LEFT JOIN {{ listing.facts }} AS opposed ON opposed.value = row_keys.value AND opposed.class = row_keys.against
{% endif %}
