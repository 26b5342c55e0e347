{# For each class and step, by how much one member or one other row there moves the ROC AUC: the
   share of the other side that it beats, less the area (DeLong's placement values), weighted. #}
SELECT
    running.class,
    running.step,
    (1 - running.others_above / classes.others - classes.area) * classes.member_weight AS of_member,
    (running.members_above / classes.members - classes.area) * classes.other_weight AS of_other
FROM ({{ running }}) AS running
JOIN {{ classes }} AS classes ON classes.class = running.class
