{# For each key and each class that has it, how far its weight is from the class's base:
   (value, class, place, base, change). #}
WITH own AS (
    SELECT value, class, sum(count) AS n, sum(excess) AS excess, sum(sum(count)) OVER (PARTITION BY value) AS total
    FROM {{ counts }} AS counts
    WHERE term = {{ term }}
    GROUP BY value, class
)
SELECT value, own.class, place, base, ({{ seen }}) - ({{ unseen }}) AS change
FROM own
JOIN {{ classes }} AS classes ON classes.class = own.class
