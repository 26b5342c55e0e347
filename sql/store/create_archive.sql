{# For the versions that are not live: a twin of each table of models, with their version. #}
CREATE TABLE bayesdb_archived_models AS SELECT * FROM bayesdb_models WHERE FALSE
{% for live, archived in counts %};

CREATE TABLE {{ archived }} AS SELECT *, 0 AS version FROM {{ live }} WHERE FALSE
{% endfor %}
