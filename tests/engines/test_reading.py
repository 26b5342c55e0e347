"""A model reads a column as its training did, however the rows reach it."""

import pandas as pd
import pytest

from bayesdb.engines.sql import Sql
from bayesdb.errors import DataError
from bayesdb.features.parsing import parse_date, parse_number

# The training values of the classes a and b, and test values with the class that each must get.
CASES = {
    "percents among words": (["5%", "none given"], ["20%"], {"5%": "a", "20%": "b"}),
    "NA among codes": (["1", "X", "NA"], ["2", "3", ""], {"1": "a", "NA": "a", "": "b", "3": "b"}),
    "versions": (["1.1", "2.0.1"], ["1.10"], {"1.1": "a", "1.10": "b"}),
    "amounts among words": (["$1,200.50", "free"], ["($3)"], {"$1,200.50": "a", "($3)": "b"}),
    "dates among words": (["3 Feb 2024", "never"], ["4 Feb 2024"], {"3 Feb 2024": "a"}),
    "decimal comma": (
        ["1.200,5", "1.700,5", "2.100"],
        ["1,5", "2,25", "3"],
        {"1.500": "a", "2.000": "a", "2": "b"},
    ),
    "currency": (
        ["$1,100", "$1,300", "$1,250"],
        ["$1", "- $2", "$3"],
        {"$1,200": "a", "2": "b", "$-1": "b"},
    ),
    "percents": (["5%", "6%", "7%"], ["40%", "50%", "60%"], {"6.5 %": "a", "45%": "b"}),
    "month first": (
        ["01/13/2024", "01/14/2024", "01/02/2024"],
        ["02/13/2024", "02/01/2024", "02/14/2024"],
        {"01/02/2024": "a", "02/01/2024": "b"},
    ),
    "day first, with a zone": (
        ["13/01/2024 1:05 PM EST", "01/02/2024 1:30 PM EST"],
        ["13/01/2024 1:05 AM EST", "01/02/2024 1:30 AM EST"],
        {"01/02/2024 7:10 PM GMT+1": "a", "01/02/2024 6:10 AM UTC": "b"},
    ),
    "booleans": (["True"], ["False"], {"1": "a", "0": "b"}),
    "leading zeros": (["007", "A1"], ["012"], {"7": "a", "12": "b"}),
    "codes with and without zeros": (["07"], ["7"], {"07": "a", "7": "b"}),
    "spaces and wide letters": (
        ["New York", "\uff21\uff22\uff23"],
        ["San\u00a0Jose", "xyz"],
        {"New\u00a0York": "a", "abc": "a", "San Jose": "b", "\uff38\uff39\uff3a": "b"},
    ),
    "two numbers": (["5%"], ["20%"], {"5%": "a", "20%": "b"}),
}


def frame(values, labels):
    return pd.DataFrame({"value": values, "label": labels})


def training(a, b):
    """Enough rows for `auto`, in which a missing value is evidence too."""
    return frame(a * (60 // len(a)) + b * (66 // len(b)), ["a"] * 60 + ["b"] * 66)


def saved(path, rows):
    rows.to_csv(path, index=False)
    return str(path)


def classified(db, rows, **options):
    db.classify(rows, into="scored", **(options or {"model": "latest"}))
    return [(row["predicted"], round(row["confidence"], 9)) for row in db.results().to_dicts()]


def run(db, *statements):
    for statement in statements:
        db.engine.run(Sql(statement))


def hidden_tables(db):
    return [
        table.name.text
        for table in db.engine.tables()
        if "masks" in str(table.name) and not table.name.parent
    ]


@pytest.mark.parametrize("case", CASES)
def test_every_way_in_reads_a_row_alike(db, tmp_path, case):
    a, b, expected = CASES[case]
    rows = frame(list(expected), list(expected.values()))
    train, test = saved(tmp_path / "train.csv", training(a, b)), saved(tmp_path / "test.csv", rows)
    db.load(train, test)
    right = classified(db, "test", train="train")
    assert [name for name, _ in right] == list(expected.values())

    rows.to_parquet(tmp_path / "texts.parquet")
    for given in (test, rows, str(tmp_path / "texts.parquet"), "SELECT * FROM test"):
        assert classified(db, given) == right
    assert classified(db, saved(tmp_path / "alone.csv", rows[:1])) == right[:1]
    assert db.predict([[value] for value in expected]) == list(expected.values())

    exported = db.export("texts")
    db.load(rows, table="texts")
    for query in (exported, db.export("texts")):
        found = {row["value"]: row for row in db.query(query).to_dicts()}
        assert [
            (found[x]["predicted"], round(found[x]["confidence"], 9)) for x in expected
        ] == right

    assert [name for name, _ in classified(db, test, train=training(a, b))] == list(rows["label"])


def test_exported_sql_matches_a_rare_code_without_its_zeros(db):
    db.train(training([f"00{n}" for n in range(100, 130)], ["00999"]), method="naive")
    db.load(frame([101], ["a"]), table="codes")
    exported = db.export("codes")
    assert "00101" not in exported
    [row] = db.query(exported).to_dicts()
    assert [(row["predicted"], round(row["confidence"], 9))] == classified(db, "codes")
    assert row["predicted"] == "a"


def test_labels_match_what_a_spreadsheet_made_of_them(db):
    db.train(frame(["u", "v"] * 3, ["007", "True"] * 3))
    assert db.classify(frame(["u", "v"], [7, 1]), model="latest", into="r").accuracy == 1


def test_update_learns_the_values_that_were_written(db, tmp_path):
    db.train(saved(tmp_path / "train.csv", training(["5%", "none"], ["20%"])), method="naive")
    db.load(saved(tmp_path / "batch.csv", frame(["7%", "7%", "8%"], ["a", "a", "b"])))
    db.update("batch")
    assert db.predict(["7%"]) == ["a"]


def test_what_training_took_for_missing_is_missing_later(db, tmp_path):
    db.train(saved(tmp_path / "t.csv", training(["1", "2", "-999"], ["8", "9"])), missing=["-999"])
    blank = classified(db, frame([None, 8.0], ["a", "b"]))
    marked = frame([-999, 8], ["a", "b"])
    for given in (marked, marked.astype({"value": float}), saved(tmp_path / "test.csv", marked)):
        assert classified(db, given) == blank


def test_a_question_mark_is_read_as_in_training(db, tmp_path):
    rows = frame(["?", None], ["a", "b"])
    db.load(saved(tmp_path / "test.csv", rows), header=True)
    db.train(training(["?", "u"], ["", "v"]))
    for given in ("test", str(tmp_path / "test.csv")):
        assert [name for name, _ in classified(db, given)] == ["a", "b"]
    db.train(saved(tmp_path / "train.csv", training(["?", "u"], ["v"])))
    assert classified(db, rows)[0] == classified(db, rows)[1]


def test_numbers_stay_numbers_under_a_decimal_comma(db, tmp_path):
    db.train(saved(tmp_path / "train.csv", training(*CASES["decimal comma"][:2])))
    exported = db.export("numbers")
    db.load(frame([1.501], ["b"]), table="numbers")
    assert db.query(exported).to_dicts()[0]["predicted"] == "b"
    assert db.predict([[1.501], ["1.501"]]) == ["b", "a"]


@pytest.mark.parametrize(
    ("trained", "foreign", "doubtful", "settled"),
    [
        (["1.5", "2.5", "3.25"], "39,2", "4.675", "4.6"),
        (["13/01/2024", "14/02/2024", "15/03/2024"], "01/13/2024", "01/02/2024", "13/02/2024"),
    ],
)
def test_one_column_shows_the_convention_of_another(
    db, tmp_path, trained, foreign, doubtful, settled
):
    def file(name, *rows):
        (tmp_path / name).write_text(
            "\n".join(["x;y;label", *(f"{x};{y};{k}" for x, y, k in rows)])
        )
        return tmp_path / name

    db.train(file("train.csv", *((x, x, k) for x in trained for k in "ab")))
    with pytest.raises(DataError, match=f'"{foreign}".*"{doubtful}" in "y" can be read in two'):
        db.classify(file("new.csv", (foreign, doubtful, "a")), model="latest")
    db.load(tmp_path / "new.csv", table="loaded")
    with pytest.raises(DataError, match="can be read in two ways"):
        db.classify("loaded", model="latest")
    clear = file("clear.csv", (foreign, doubtful, "a"), (foreign, settled, "b"))
    assert db.classify(clear, model="latest").rows == 2


def test_another_convention_is_read_only_where_it_is_certain(db, tmp_path):
    db.train(saved(tmp_path / "train.csv", training(*CASES["decimal comma"][:2])))
    certain = saved(tmp_path / "certain.csv", frame(["2.5", "1,500.5"], ["b", "a"]))
    assert [name for name, _ in classified(db, certain)] == ["b", "a"]
    mixed = saved(tmp_path / "mixed.csv", frame(["2.5", "1.500"], ["b", "b"]))
    db.load(mixed)
    for given in (mixed, "mixed"):
        with pytest.raises(DataError, match=r'"2.5".*"1.500".*decimal'):
            classified(db, given)
    db.load(mixed, replace=True, decimal=".")
    assert classified(db, "mixed") == classified(db, mixed, model="latest", decimal=".")


def test_a_date_order_that_a_load_guessed_yields_to_the_model(db, tmp_path):
    db.train(saved(tmp_path / "train.csv", training(*CASES["month first"][:2])), method="naive")
    rows = frame(["01/02/2024 1:05 PM", "2/1/24 12:05 am"], ["a", "b"]).assign(other="30/01/2024")
    db.load(saved(tmp_path / "test.csv", rows))
    assert [name for name, _ in classified(db, "test")] == ["a", "b"]


def test_text_is_parsed_as_load_parses_it(db, tmp_path):
    columns = [
        ["- $1,200.50", "+ $3.00", "$ (6)", "5.25 $-", "$1,23,456"],
        ["EUR 1.200,50", "\u20133,00 EUR", "4,00 +", "1 000,5", ",5"],
        ["1.50 CR", "3.00 DR", "4dr", "1'000", "\uff15"],
        ["1-Feb-24", "February 1, 1969", "01DEC2024", "3 May 70", "Sept. 9 2024"],
        ["13.02.2024", "1/3/24 12:05 am", "1-1-68, 1:05:06.25 PM", "31/12/1999 23:59", "2/2/02"],
        [f"2024/2/13 1:05{end}" for end in (" PM GMT+1", "Z", " pm AEST", " EST", " UTC-3:30")],
    ]
    engine = db.engine
    for cells, convention in zip(columns, [".", ",", ".", None, "dmy", None], strict=True):
        db.load(saved(tmp_path / "t.csv", frame(cells, "a")), replace=True, header=True)
        loaded = [value for (value,) in db.query("SELECT value FROM t ORDER BY bayesdb_row")]
        is_number = isinstance(loaded[0], float)
        parsed = (parse_number if is_number else parse_date)(engine, Sql("cell"), convention)
        given = engine.literal_rows(["n", "cell"], list(enumerate(cells)))
        found = engine.rows(engine.sql("SELECT {} AS x FROM {} AS given ORDER BY n", parsed, given))
        assert [value for (value,) in found] == (
            loaded if is_number else [*map(pd.Timestamp, loaded)]
        )


def test_a_typed_line_is_not_cut_inside_a_number(db, tmp_path):
    rows = training(*CASES["currency"][:2])
    db.train(saved(tmp_path / "one.csv", rows))
    assert db.predict(["$1,200", "1,200", "- $1", "$2,b", "$1,200,a"]) == list("aabba")
    db.train(training(["1100", "1300", "1250"], ["1", "2", "3"]))
    assert db.predict(["$1,200", "1,200", "2,b"]) == list("aab")
    db.train(saved(tmp_path / "two.csv", rows.assign(size=[1, 2, 3] * 42)))
    assert db.predict(["$1,200,2", "$1,200 2", "1,200 2", "1,200;2", "$2,2"]) == list("aaaab")


def test_a_late_marker_is_kept(db, tmp_path):
    db.train(training(*CASES["NA among codes"][:2]))
    db.load(saved(tmp_path / "test.csv", frame(["3"] * 25_000 + ["NA"], "b")))
    assert classified(db, "test")[-1][0] == "a"


def test_masks_follow_their_table_and_hold_no_digit(db, tmp_path):
    db.train(training(["5%", "none", "0.125"], ["20%", "NA"]))
    first = saved(tmp_path / "first.csv", frame(["5%", "20%", "NA"], ["a", "b", "b"]))
    db.load(first, table="t")
    [masks] = hidden_tables(db)
    assert not set("123456789") & set(str(db.query(f"SELECT bayesdb_masks FROM {masks}").rows))
    assert masks not in [table.name for table in db.list().tables]

    run(db, "UPDATE t SET value = 0.125 WHERE value = 0.2", "DELETE FROM t WHERE value IS NULL")
    db.load(saved(tmp_path / "more.csv", frame(["", "5%"], "a")), table="t", append=True)
    classified(db, "t")
    assert [row["value"] for row in db.results().to_dicts()] == ["5%", "0.125", None, "5%"]

    db.load(saved(tmp_path / "plain.csv", frame(["1", "2"], "a")), table="t", replace=True)
    assert not hidden_tables(db)
    db.load(first, table="t", replace=True)
    db.drop("t")
    assert not hidden_tables(db)
    db.load(first, table="t")
    run(db, "DROP TABLE t", "CREATE TABLE t AS SELECT 0.05 AS value, 1 AS bayesdb_row")
    classified(db, "t")
    assert float(db.results().to_dicts()[0]["value"]) == 0.05
    db.load(frame([1], "a"), table="other")
    assert not hidden_tables(db)
