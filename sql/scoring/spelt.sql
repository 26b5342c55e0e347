{# The weights and the facts of categories, by the number of a spelling in the rows to score. #}
{% macro weights(spellings, columns) %}
(SELECT number AS value, term, {{ columns }} FROM {{ spellings }})
{% endmacro %}

{% macro facts(spellings, facts) %}
SELECT spellings.number AS value, facts.class, facts.fact, facts.evidence
FROM {{ spellings }} AS spellings
JOIN {{ facts }} AS facts ON facts.term = spellings.term AND facts.value = spellings.shown
{% endmacro %}
