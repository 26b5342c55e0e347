{# Adds literal rows to a table. #}
INSERT INTO {{ table }} VALUES
{% for row in rows %}
    ({{ row }}){{ comma(loop) }}
{% endfor %}
