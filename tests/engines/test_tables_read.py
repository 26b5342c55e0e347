"""A query knows the tables that it reads, however it was put together."""

from support import put

from bayesdb.engines.sql import Name, Source


def test_tables_are_gathered_and_columns_are_not(db):
    put(db, "given", "x", [(1,)])
    engine = db.engine
    table, values = engine.find_table("given").name, [(0, Name("x"))]
    with engine.workspace():
        other = engine.summary("other", engine.sql("SELECT {} AS y", "FROM `t` JOIN u"))
        source = Source(table, [], "given", joined=engine.sql("CROSS JOIN {}", other))
        counts = engine.render(
            "features/count_values",
            source=source,
            values=values,
            stacked=None,
            fixed=[],
            by=[],
            weight=None,
        )
        both = engine.union([counts, counts])
        assert both.tables == engine.dialect.total([1] * 99 + [both]).tables == {table, other}
    assert not both.holds_users_sql
    assert engine.sql("SELECT * FROM ({})", engine.check_select("SELECT 1")).holds_users_sql
