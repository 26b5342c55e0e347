{# The rows of the groups of sample_groups.sql, with their group as bayesdb_draw. If a group has
   `several`, `thinned` drops the equal ones, and bayesdb_member tells the rest apart. #}
{% if several %}
SELECT members.*, {{ position() }} AS bayesdb_member
FROM (
{% endif %}
    SELECT {% if thinned %}DISTINCT {% endif %}{{ columns }}, drawn.draw AS bayesdb_draw
    FROM {{ source }}
    JOIN {{ groups }} AS drawn ON drawn.identity = {{ identity }} AND drawn.class = labels.bayesdb_class
{% if several %}
) AS members
{% endif %}
