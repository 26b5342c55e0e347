{# The formulas for the log weight of a key in a class. `n` is the key's count in the class and
   `in_class` that of all keys; `total` and `in_all` are the same over all classes. The term has
   `size` different keys, and the class has `rows` of `all_rows`. #}

{# ln P(key | class), smoothed by adding alpha to each count or by the m-estimate. #}
{% macro likelihood(n, in_class, rows, alpha, m, excess, all_rows) %}
ln(({{ n }} + {{ alpha }} + {{ m }} / size) / ({{ in_class }} + {{ alpha }} * size + {{ m }}))
{% endmacro %}

{# The count over what it would be if the key told nothing. #}
{% macro log_ratio(n, in_class, rows, alpha, m, excess, all_rows) %}
ln(({{ n }} + {{ alpha }}) / (total * {{ in_class }} / in_all + {{ alpha }}))
{% endmacro %}

{# -ln P(key | all other classes). #}
{% macro complement(n, in_class, rows, alpha, m, excess, all_rows) %}
ln((in_all - {{ in_class }} + {{ alpha }} * size + {{ m }}) / (total - {{ n }} + {{ alpha }} + {{ m }} / size))
{% endmacro %}

{# The log odds that a row of the class has the key. absent.sql has the rest. #}
{% macro bernoulli(n, in_class, rows, alpha, m, excess, all_rows) %}
ln(({{ n }} + {{ alpha }} + {{ m }} / 2) / (greatest({{ rows }} - {{ n }}, 0) + {{ alpha }} + {{ m }} / 2))
{% endmacro %}

{# The likelihood as alpha falls to 0. A count of 0 gives alpha / in_class, of which the alphas are
   counted apart. #}
{% macro limit(n, in_class, rows, alpha, m, excess, all_rows) %}
CASE WHEN {{ n }} > 0 THEN ln({{ n }} / {{ in_class }}) WHEN {{ in_class }} > 0 THEN -ln({{ in_class }}) ELSE -ln(size) END
{% endmacro %}

{# The observed count less the expected one, times the square of the key's inverse document
   frequency, as in ridge regression. See tuning/key_corrections.py. #}
{% macro correction(n, in_class, rows, alpha, m, excess, all_rows) %}
coalesce({{ excess }}, 0) * power(ln(({{ all_rows }} + 1) / (total + 1)) + 1, 2) / {{ alpha }}
{% endmacro %}
