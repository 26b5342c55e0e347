{# The stored format. docs/tables.md describes each column. #}
CREATE TABLE IF NOT EXISTS bayesdb_models (
    model {{ text_type() }},
    format_version INTEGER,
    serial INTEGER,
    named BOOLEAN,
    trained_at TIMESTAMP,
    trained_on {{ text_type() }},
    label {{ text_type() }},
    method {{ text_type() }},
    definition {{ text_type() }},
    version INTEGER,
    last_version INTEGER,
    made_by {{ text_type() }}
);

CREATE TABLE IF NOT EXISTS bayesdb_class_counts (
    model {{ text_type() }},
    class {{ text_type() }},
    count {{ double_type() }}
);

CREATE TABLE IF NOT EXISTS bayesdb_value_counts (
    model {{ text_type() }},
    attribute {{ text_type() }},
    value {{ text_type() }},
    class {{ text_type() }},
    count {{ double_type() }},
    term INTEGER,
    row_count BIGINT,
    expected {{ double_type() }}
);

CREATE TABLE IF NOT EXISTS bayesdb_number_stats (
    model {{ text_type() }},
    attribute {{ text_type() }},
    class {{ text_type() }},
    count {{ double_type() }},
    mean {{ double_type() }},
    squared_deviations {{ double_type() }},
    term INTEGER
);

CREATE TABLE IF NOT EXISTS bayesdb_results (
    results {{ text_type() }},
    model {{ text_type() }},
    model_serial INTEGER,
    scored_at TIMESTAMP,
    definition {{ text_type() }},
    model_version INTEGER
)
