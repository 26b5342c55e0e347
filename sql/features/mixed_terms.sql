{# The terms of sum_spellings.sql in which two spellings may be one value. #}
SELECT term
FROM {{ summed }} AS summed
GROUP BY term
HAVING count(CASE WHEN is_odd THEN 1 END) > 0 OR count(*) > count(DISTINCT {{ lower(name("value")) }})
