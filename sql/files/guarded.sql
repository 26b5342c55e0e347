{# Text, behind an apostrophe if a spreadsheet would run it as a formula. #}
CASE
    WHEN {{ text }} >= 'A' THEN {{ text }}
    WHEN regexp_matches({{ text }}, {{ '^' + formula }}) AND NOT regexp_full_match({{ text }}, {{ harmless }})
        THEN '''' || {{ text }}
    ELSE {{ text }}
END
