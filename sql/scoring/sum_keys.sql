{# The weights of each row's keys, added up: (line, key_count, known_count, channels...). #}
SELECT row_keys.line, count(*) AS key_count, count(weights.value) AS known_count
{% for channel in channels %}
    , sum(weights.{{ name(channel) }}){% if scaled %} / sqrt(count(*)){% endif %} AS {{ name(channel) }}
{% endfor %}
FROM {{ keys }} AS row_keys
LEFT JOIN {{ weights }} AS weights ON weights.value = row_keys.value
GROUP BY row_keys.line
