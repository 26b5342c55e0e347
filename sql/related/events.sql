{# Features of the events before each row: (k0, ..., as_of, found, f0, ...), once for each key and
   time of the rows. Times are microseconds.

   A row's time and the starts of its spans are "marks". Events are first added up in cells that no
   mark cuts, so that no event is joined to several rows. If the rows have few times, a key has few
   cells, and each row adds up its own. Else one sort of the cells and marks gives running totals,
   and a span's total is that at the row's time less that at the span's start. #}
WITH asked AS (
    SELECT DISTINCT {{ keys }}, as_of FROM {{ rows }} AS given WHERE as_of IS NOT NULL
),
marked_days AS (
    SELECT day, latest_mark, coalesce(lead(day) OVER (ORDER BY day), day + 1) AS next_day
    FROM (
        SELECT CAST(floor((as_of - span) / {{ day }}) AS BIGINT) AS day, max(as_of - span) AS latest_mark
        FROM (SELECT DISTINCT as_of FROM asked) AS times
        CROSS JOIN {{ spans }} AS spans
        GROUP BY 1
    ) AS marked
),
days AS (
    SELECT {{ unnest(series(name("day"), last_day)) }} AS day, latest_mark FROM marked_days
),
placed AS (
    SELECT
        events.*,
        CASE WHEN latest_mark IS NULL THEN {{ long_ago }} ELSE least(happened, latest_mark) END AS moment
    FROM {{ events }} AS events
    JOIN (SELECT DISTINCT {{ keys }} FROM asked) AS wanted USING ({{ keys }})
    LEFT JOIN days ON days.day = CAST(floor(happened / {{ day }}) AS BIGINT)
    WHERE happened < (SELECT max(as_of) FROM asked)
),
cells AS (
    SELECT {{ keys }}, moment
{%- for function, value in totals %},
        {{ as_double(of_events(function, value)) }} AS t{{ loop.index0 }}
{%- endfor %}

    FROM placed
    GROUP BY {{ keys }}, moment
),
{% if has_few_times %}
summed AS (
    SELECT {{ keys }}, as_of
{%- for function, total, span in figures %},
{% if span %}
        sum(CASE WHEN moment >= as_of - {{ span }} THEN t{{ total }} END) AS s{{ loop.index0 }}
{%- else %}
        {{ of_cells(function, name("t" ~ total)) }} AS s{{ loop.index0 }}
{%- endif %}
{%- endfor %}

    FROM (
        SELECT * FROM asked JOIN cells USING ({{ keys }}) WHERE moment < as_of
        UNION ALL
        SELECT {{ keys }}, as_of, {{ nothing }}{% for _ in totals %}, {{ nothing }}{% endfor %} FROM asked
    ) AS earlier
    GROUP BY {{ keys }}, as_of
)
{%- else %}
cells_and_marks AS (
    SELECT cells.*, {{ nothing }} AS as_of, {{ nothing }} AS span FROM cells
    UNION ALL
    SELECT {{ keys }}, as_of - span{% for _ in totals %}, {{ nothing }}{% endfor %}, as_of, span
    FROM asked
    CROSS JOIN {{ spans }} AS spans
),
running AS (
    SELECT {{ keys }}, as_of, span
{%- for function, _ in totals %},
        {{ of_cells(function, name("t" ~ loop.index0)) }} OVER earlier AS t{{ loop.index0 }}
{%- endfor %}

    FROM cells_and_marks
    {# A mark comes before the events of its own moment. #}
    WINDOW earlier AS (
        PARTITION BY {{ keys }} ORDER BY moment, span NULLS LAST
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
    )
),
summed AS (
    SELECT {{ keys }}, as_of
{%- for _, total, span in figures %},
{% if span %}
        sum(CASE span WHEN 0 THEN t{{ total }} WHEN {{ span }} THEN -t{{ total }} END) AS s{{ loop.index0 }}
{%- else %}
        max(CASE span WHEN 0 THEN t{{ total }} END) AS s{{ loop.index0 }}
{%- endif %}
{%- endfor %}

    FROM running
    WHERE span IS NOT NULL
    GROUP BY {{ keys }}, as_of
)
{%- endif %}{% if last_values %},
last_events AS (
    SELECT {{ keys }}, happened AS {{ last_time }}
{%- for value in last_values %},
        {{ value }} AS l{{ loop.index0 }}
{%- endfor %}

    FROM {{ events }} AS events
    JOIN (SELECT DISTINCT {{ keys }}, {{ last_time }} AS happened FROM summed) AS wanted
        USING ({{ keys }}, happened)
    GROUP BY {{ keys }}, happened
){% endif %}

SELECT {{ keys }}, as_of, CASE WHEN {{ count }} > 0 THEN 1 END AS found
{%- for feature in features %},
    {{ feature }} AS f{{ loop.index0 }}
{%- endfor %}

FROM summed
{% if last_values %}
LEFT JOIN last_events USING ({{ keys }}, {{ last_time }})
{% endif %}
