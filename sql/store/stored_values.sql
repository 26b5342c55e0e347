{# A stored model's value counts, with classes by position:
   (term, value, class, count, row_count, excess). #}
SELECT counts.term, counts.value, classes.class, counts.count,
{% if is_format_1 %}
    CAST(floor(counts.count) AS BIGINT) AS row_count, {{ 0.0 }} AS excess
{% else %}
    counts.row_count, coalesce(counts.count - counts.expected, 0) AS excess
{% endif %}
FROM (SELECT * FROM {{ rows }}) AS counts
JOIN {{ classes }} AS classes ON classes.name = counts.class
