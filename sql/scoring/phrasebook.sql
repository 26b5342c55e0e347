{# The joins that put a contribution, called `parts`, into words. #}
JOIN {{ frames }} AS frames ON frames.term = parts.term
LEFT JOIN {{ cells }} AS cells ON cells.term = parts.term AND cells.number = parts.number
LEFT JOIN {{ values }} AS named ON named.term = parts.term AND named.value = parts.value
