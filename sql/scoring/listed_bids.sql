{# Bids that stand side by side, one below the other: (line, bid, shown). #}
SELECT line,
    CASE place{% for n in places %} WHEN {{ n }} THEN bid{{ n }}{% endfor %} END AS bid,
    CASE place{% for n in places %} WHEN {{ n }} THEN shown{{ n }}{% endfor %} END AS shown
FROM (SELECT bids.*, {{ unnest(array(places)) }} AS place FROM ({{ bids }}) AS bids) AS listed
