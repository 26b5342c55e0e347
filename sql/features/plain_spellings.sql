{# What merge_spellings.sql would give for all terms but the `mixed` ones. #}
SELECT term, value, value AS shown, row_count,
    {{ case_sensitive }} AS keep_case, FALSE AS keep_zeros, {{ case_sensitive }} AS keep_forms
FROM {{ summed }} AS summed
WHERE term NOT IN ({{ mixed }})
