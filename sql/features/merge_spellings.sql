{# Each spelling of a counted value with the commonest one that means the same:
   (term, value, shown, row_count, keep_case, keep_zeros, keep_forms).
   Blank spellings show as ''. #}
WITH spellings AS (
    SELECT summed.*, CASE WHEN is_odd THEN {{ tidy }} ELSE value END AS tidy
    FROM {{ summed }} AS summed
{% if not matching %}
    WHERE term IN ({{ mixed }})
{% endif %}
),
matching AS (
{% if matching %}
    SELECT * FROM {{ matching }} AS given
{% else %}
    SELECT
        term,
        {{ case_sensitive }} OR (
            max(length(tidy)) <= 2
            AND count(DISTINCT CASE WHEN length(tidy) <= 2 THEN tidy END)
                > count(DISTINCT CASE WHEN length(tidy) <= 2 THEN {{ lower(name("tidy")) }} END)
        ) AS keep_case,
        count(DISTINCT CASE WHEN tidy LIKE '%.%' THEN tidy END)
            > count(DISTINCT CASE WHEN tidy LIKE '%.%' THEN {{ short }} END) AS keep_zeros,
        {{ case_sensitive }} OR term IN (
            SELECT term
            FROM spellings
            WHERE term IN (SELECT term FROM spellings WHERE CASE WHEN is_odd THEN {{ formless }} <> {{ short }} END)
            GROUP BY term
            HAVING count(DISTINCT {{ lower(short) }}) > count(DISTINCT {{ lower(formless) }})
        ) AS keep_forms
    FROM spellings
    GROUP BY term
{% endif %}
)
SELECT
    term,
    value,
    CASE
        WHEN tidy = '' THEN ''
        ELSE first_value(value) OVER (PARTITION BY term, {{ key }} ORDER BY row_count DESC, value)
    END AS shown,
    CAST(row_count AS BIGINT) AS row_count,
    keep_case,
    keep_zeros,
    keep_forms
FROM spellings
JOIN matching USING (term)
