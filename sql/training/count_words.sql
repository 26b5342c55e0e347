{# A text term's counts: (fold, term, value, class, count). #}
SELECT
    fold,
    {{ term }} AS term,
    value,
    class,
    CAST({% if weighted %}sum(weight){% else %}count(*){% endif %} AS {{ double_type() }}) AS count
FROM {{ keys }} AS word_keys
GROUP BY fold, value, class
