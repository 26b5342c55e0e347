{# The value of each key as text. A list or an object stays JSON. #}
SELECT {% for slot in slots %}cells[{{ loop.index }}] AS {{ slot }}{{ comma(loop) }} {% endfor %}

FROM (
    {# The parser would round a long number, so it is put in quotes first. #}
    SELECT json_extract_string(regexp_replace(json, {{ long_number }}, '\1"\2"', 'g'), [{{ paths }}]) AS cells
    FROM ({{ source }})
)
