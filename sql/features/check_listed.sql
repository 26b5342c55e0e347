{# As check_values.sql for numbers of their own type, from the rows of listed_cells.sql. #}
SELECT term, count(value), min(value), max(value), avg({{ bounded(name("value"), largest) }}), var_pop({{ bounded(name("value"), largest) }})
FROM {{ cells }} AS cells
GROUP BY term
