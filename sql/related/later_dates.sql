{# For each date of a look-up table: how many rows find one, and in how many it is later than the
   row's time. #}
SELECT
{% for j in dates %}
    count(d{{ j }}), count(CASE WHEN d{{ j }} > as_of THEN 1 END){{ comma(loop) }}
{% endfor %}
FROM {{ rows }} AS given
JOIN {{ related }} AS related USING ({{ keys }})
