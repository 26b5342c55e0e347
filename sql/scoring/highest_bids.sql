{# Each row's highest bids side by side, of all that `bids` lists: (line, bid1, shown1, ...). #}
WITH ranked AS (
    SELECT bids.*, row_number() OVER (PARTITION BY line ORDER BY bid DESC) AS place
    FROM ({{ bids }}) AS bids
    WHERE bid > 0
)
SELECT line
{% for n in places %}
    , max(CASE WHEN place = {{ n }} THEN bid END) AS bid{{ n }}
    , max(CASE WHEN place = {{ n }} THEN shown END) AS shown{{ n }}
{% endfor %}
FROM ranked
WHERE place <= {{ places | length }}
GROUP BY line
