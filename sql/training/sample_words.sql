{# The keys of the sample's texts, with a number for each different one: (draw, value, word). #}
SELECT draw, value, dense_rank() OVER (ORDER BY value) - 1 AS word FROM {{ keys }} AS word_keys
