{# Numbers a new table's rows from 1. Until the commit, rowid does not start at 0. #}
UPDATE {{ table }} SET {{ row }} = rowid - (SELECT min(rowid) FROM {{ table }}) + 1
