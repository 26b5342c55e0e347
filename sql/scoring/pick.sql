{# The choice that belongs to a key. #}
CASE {{ key }}{% for k, choice in choices.items() %} WHEN {{ k }} THEN {{ choice }}{% endfor %} END
