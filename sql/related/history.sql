{# (events, keys, the time from the first event to the last, that time summed over the keys). #}
SELECT sum(events), count(*), max(newest) - min(oldest), sum(newest - oldest)
FROM (
    SELECT count(*) AS events, min(happened) AS oldest, max(happened) AS newest
    FROM {{ events }} AS events
    GROUP BY {{ keys }}
) AS by_key
