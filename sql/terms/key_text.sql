{# A contribution's key as text. #}

{# A number that is read by its exact value has six decimals, of which the zeros say nothing. #}
{% macro value(text) %}
CASE WHEN {{ has_match(text, "^-?[0-9]+[.][0-9]{5}0$") }} THEN {{ replace_all(text, "[.]?0+$", "") }} ELSE {{ text }} END
{% endmacro %}

{% macro value_or_number(value, number) %}
coalesce({{ value }}, CASE
    WHEN {{ number }} = floor({{ number }}) AND abs({{ number }}) < 1e15 THEN CAST(CAST({{ number }} AS BIGINT) AS {{ text_type() }})
    ELSE {{ as_text(number) }}
END, '')
{% endmacro %}
