"""What several tests of exported SQL share."""

import pytest
from support import mixed


def exported_equals_classify(db, table, sql=None):
    """The table has a column `id` that differs in every row."""
    result = db.classify(table, model="latest", into="expected")
    query = "SELECT id, CAST(predicted AS VARCHAR(99)), confidence FROM {} AS scored ORDER BY id"
    expected = list(db.query(query.format(result.table)))
    found = list(db.query(query.format(f"({sql or db.export(table)})")))
    assert [row[2] for row in found] == pytest.approx([row[2] for row in expected], abs=1e-9)
    assert [row[1].rstrip("0") for row in found] == [row[1].rstrip("0") for row in expected]


LIKE_JINJA = [
    *(
        "{{ 1 / 0 }}",
        "{% endraw %}{{ nosuch() }}",
        "{# gone #}",
        "{{{ ref('x') }}}",
        "{%- if",
        "}}",
    ),
    *("it's 100%", "a\\b", "${x}", "line\r\nbreak"),
]


def like_jinja(count):
    """Column names, and rows whose values, words and classes would all mean something to Jinja."""
    rows = [
        (f"c-{i}", x, y, LIKE_JINJA[int(k[1]) * 3 + i % 4], note, "same", f"{{{{ {k} }}}}")
        for i, (x, y, _, note, k) in enumerate(mixed(count, 0))
    ]
    return ["id", "x", "{{ y }}", "{% kind %}", "note", "unread", "{# label #}"], rows
