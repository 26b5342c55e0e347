{# The input under its own column names. A value in a column that seemed unused stops the query. #}
SELECT
{% for value, column in columns %}
    {{ value }} AS {{ column }}{{ comma(loop) }}
{% endfor %}
FROM ({{ cells }})
{% if unused %}
WHERE CASE
{% for slot in unused %}
    WHEN NOT list_contains([{{ markers }}], lower(trim({{ slot }}, E' \t'))) THEN error({{ misfit }})
{% endfor %}
    ELSE true
END
{% endif %}
