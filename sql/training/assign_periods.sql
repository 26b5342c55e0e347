{# Each labelled row's (line, bayesdb_fold): its period times the width, plus its fold among the
   `groups`, if there are any. The rows before the first period to test are in period 0. #}
SELECT
    timed.line,
    CAST(({{ period }}) * {{ width }}{% if groups %} + dealt.bayesdb_fold - 1{% endif %} AS INTEGER) AS bayesdb_fold
FROM (SELECT source.{{ line }} AS line, {{ time }} AS moment FROM {{ source }}) AS timed
{% if groups %}
JOIN {{ groups }} AS dealt ON dealt.line = timed.line
{% endif %}
