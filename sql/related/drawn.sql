{# About a share of some rows, by the hash of some columns, so that their order does not matter. #}
SELECT source.*{% for value in kept %}, {{ value }}{% endfor %}

FROM {{ source }}
WHERE abs({{ row_hash(identity) }} % 1000000007) < {{ share }} * 1000000007
ORDER BY {{ row_hash(identity) }}
LIMIT {{ most }}
