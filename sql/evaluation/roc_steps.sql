{# For each class and each of its probabilities, how many rows are of that class and how many are
   not: (class, step, members, others). #}
{% for k, chance, is_member in classes %}
SELECT {{ k }} AS class, {{ chance }} AS step, sum({{ is_member }}) AS members, sum(1 - {{ is_member }}) AS others
FROM {{ source }}
GROUP BY 2
{{ union_all(loop) }}
{% endfor %}
