{# Each row's strongest reasons in words: (line, reason1...). `margins` has (line, fact, margin),
   and with `text` also the row's own (value, number) for facts that have no label. #}
WITH ranked AS (
    SELECT margins.*, row_number() OVER (PARTITION BY line ORDER BY margin DESC, fact) AS place
    FROM ({{ margins }}) AS margins
    WHERE margin > {{ 1e-9 }} AND fact IS NOT NULL
),
stated AS (
    SELECT ranked.*, facts.term, facts.label, facts.rates
    FROM ranked
    JOIN {{ facts }} AS facts ON facts.fact = ranked.fact
    WHERE place <= {{ count }}
),
worded AS (
    SELECT line, place, {% if text %}coalesce(nullif(parts.label, ''), {{ text }}){% else %}label{% endif %} || ': ' || rates AS reason
    FROM stated AS parts
{% if text %}
    {{ joins }}
{% endif %}
)
SELECT line
{% for place in range(1, count + 1) %}
    , max(CASE WHEN place = {{ place }} THEN reason END) AS reason{{ place }}
{% endfor %}
FROM worded
GROUP BY line
