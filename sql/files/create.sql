{# A table of the query's rows, in their order, with a last column for their numbers. #}
CREATE OR REPLACE {% if is_scratch %}TEMPORARY {% endif %}TABLE {{ table }} AS
SELECT *, CAST({{ number }} AS BIGINT) AS {{ row }}
FROM ({{ query }})
