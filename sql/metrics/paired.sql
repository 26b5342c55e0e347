{# For each side but the first: the first's rows that it lacks; the keys whose rows differ in their
   scores, and so cannot be paired; the independent units, which are rows or groups; the rows that
   only it gets right, and only the first; and for accuracy, log loss and ROC AUC, the sum of the
   squares of each unit's deviation from the mean difference. #}
WITH paired AS (
    SELECT
        min(unit) AS unit
{% for _ in means %}
{% set k = loop.index0 %}
        , count(CASE WHEN side = {{ k }} THEN 1 END) AS copies{{ k }}
        , min(CASE WHEN side = {{ k }} THEN is_right END) AS right{{ k }}
        , min(CASE WHEN side = {{ k }} THEN loss END) AS loss{{ k }}
        , max(CASE WHEN side = {{ k }} THEN loss END) AS most_loss{{ k }}
        , max(CASE WHEN side = {{ k }} THEN is_right END) AS most_right{{ k }}
        , avg(CASE WHEN side = {{ k }} THEN influence END) AS influence{{ k }}
{% endfor %}
    FROM ({{ rows }}) AS sides
    GROUP BY row_key
),
deviations AS (
{% for accuracy, log_loss in means[1:] %}
{% set k = loop.index %}
    SELECT
        {{ k }} AS side,
        unit,
        copies0 AS copies,
        greatest(copies0 - copies{{ k }}, 0) AS unmatched,
        CASE
            WHEN most_right0 > right0 OR most_loss0 > loss0 + {{ 1e-6 }} THEN 1
            WHEN most_right{{ k }} > right{{ k }} OR most_loss{{ k }} > loss{{ k }} + {{ 1e-6 }} THEN 1
            ELSE 0
        END AS ambiguous,
        CASE WHEN right{{ k }} > right0 THEN copies0 ELSE 0 END AS gained,
        CASE WHEN right{{ k }} < right0 THEN copies0 ELSE 0 END AS lost,
        coalesce(right{{ k }} - right0 - ({{ accuracy }}), 0) AS accuracy,
        coalesce(loss{{ k }} - loss0 - ({{ log_loss }}), 0) AS log_loss,
        coalesce(influence{{ k }} - influence0, 0) AS roc_auc
    FROM paired
    {{ union_all(loop) }}
{% endfor %}
),
units AS (
{% if grouped %}
    SELECT
        side, 1 AS copies, sum(unmatched) AS unmatched, sum(ambiguous) AS ambiguous, 0 AS gained, 0 AS lost,
        sum(copies * accuracy) AS accuracy, sum(copies * log_loss) AS log_loss, sum(copies * roc_auc) AS roc_auc
    FROM deviations
    GROUP BY side, unit
{% else %}
    SELECT * FROM deviations
{% endif %}
)
SELECT
    side, sum(unmatched), sum(ambiguous), sum(copies), sum(gained), sum(lost),
    sum(copies * accuracy * accuracy), sum(copies * log_loss * log_loss), sum(copies * roc_auc * roc_auc)
FROM units
GROUP BY side
