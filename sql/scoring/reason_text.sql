{# A contribution, called `parts`, in words, and the joins that this needs. #}
{% macro text(key_texts) %}
coalesce(named.label, frames.opening || CASE frames.kind
{% for key_text in key_texts %}
    WHEN {{ loop.index0 }} THEN {{ key_text }}
{% endfor %}
END || frames.closing)
{% endmacro %}

{% macro joins(frames, named) %}
LEFT JOIN {{ frames }} AS frames ON frames.term = parts.term
LEFT JOIN {{ named }} AS named ON named.term = parts.term AND named.value = parts.value
{% endmacro %}
