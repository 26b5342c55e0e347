{# The facts of categories, by each spelling that the rows to score have for their values. #}
SELECT facts.term, matched.value, class, fact, evidence FROM {{ facts }} AS facts JOIN {{ matched }} AS matched ON matched.term = facts.term AND matched.shown = facts.value
