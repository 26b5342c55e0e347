{# Some columns of a look-up table by key: (k0, ..., found, f0, ...). A key that several rows have
   is left out, so that a join adds no row. #}
SELECT {{ keys }}, 1 AS found{% for column in columns %}, {{ column }}{% endfor %}

FROM (
    SELECT keyed.*, count(*) OVER (PARTITION BY {{ keys }}) AS copies FROM {{ keyed }} AS keyed
) AS counted
WHERE copies = 1
