{# The choice that belongs to a class. #}
CASE {{ class }}{% for k, choice in choices.items() %} WHEN {{ k }} THEN {{ choice }}{% endfor %} END
