{# For each segment, and each class against the rest: its members and the others; the pairs in which
   the member is higher, and those that share a step; the squares for DeLong's variance; and the
   members in each number of top rows, where a step that is cut gives its share. #}
SELECT
    {% if by %}segment{% else %}NULL{% endif %},
    class,
    sum(members),
    sum(others),
    sum(others * members_above),
    sum(members * others),
    sum(members * others_above * others_above),
    sum(others * members_above * members_above)
{% for top in tops %}
    , sum(members * greatest(0, least(1, ({{ top }} - members_above - others_above) / (members + others) + {{ 0.5 }})))
{% endfor %}
FROM ({{ running }}) AS running
GROUP BY {% if by %}segment, {% endif %}class
