{# The rows in which some cell holds more than spaces. The first cell nearly always settles it. #}
FROM ({{ cells }})
WHERE CASE
    WHEN {{ slots[0] }} >= '!' THEN true
    ELSE regexp_matches(concat({{ slots }}), '[^\s\x1a]')
END
