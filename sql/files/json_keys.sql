{# One row per key, in the order of first use (key, rows that have it, fault of such a row). #}
WITH records AS (
    SELECT row_number() OVER () AS position, json_keys(json) AS keys,
        CASE
            WHEN NOT starts_with(json, '{') THEN 'an item that is not an object'
            WHEN len(keys) > list_unique(keys) THEN 'an object with a repeated key'
        END AS fault
    FROM ({{ source }})
),
shapes AS (
    SELECT keys, fault, min(position) AS position, count(*) AS row_count
    FROM records
    GROUP BY keys, fault
),
uses AS (
    SELECT position, row_count, fault,
        unnest(if(fault IS NULL, keys, [''])) AS key, generate_subscripts(keys, 1) AS place
    FROM shapes
)
SELECT key, sum(row_count), any_value(fault)
FROM uses
GROUP BY key
ORDER BY min((position, place))
LIMIT {{ limit }}
