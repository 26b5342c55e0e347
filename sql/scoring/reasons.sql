{# Each row's reasons in words: (line, reason1...). `bids` has (line, bid1, shown1, ...), where
   `shown` is the row's own number, for a fact that has no label. Bids are in sharing.sql. #}
SELECT bids.line
{% for n in places %}
    , coalesce(bids.shown{{ n }}, fact{{ n }}.label) || ': ' || fact{{ n }}.rates AS reason{{ n }}
{% endfor %}
FROM ({{ bids }}) AS bids
{% for n in places %}
LEFT JOIN {{ facts }} AS fact{{ n }} ON fact{{ n }}.fact = {{ formulas("scoring/sharing")("fact_of", name("bid" ~ n, "bids")) }}
{% endfor %}
