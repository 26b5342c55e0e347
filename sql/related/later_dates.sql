{# How many rows have a match in a look-up table, and in how many each of its dates is later than
   the row's time. #}
SELECT count(*){% for j in dates %}, count(CASE WHEN d{{ j }} > as_of THEN 1 END){% endfor %}

FROM {{ rows }} AS given
JOIN {{ related }} AS related USING ({{ keys }})
