{# A model's counts as if every row had the weight 1: (term, value, class, count, row_count, excess). #}
SELECT term, value, class, row_count * {{ 1.0 }} AS count, row_count, excess
FROM {{ counts }} AS weighted
