"""Columns are read as a person would read them, by every command."""

import json
import re
from datetime import date, datetime, time, timedelta
from random import Random
from uuid import UUID

import numpy as np
import pytest
from support import chances, column, put

from bayesdb import DataError

TOOLS = ["java", "sql", "go", "c++", "power bi", "rust", "excel", "jo's", "ruby", "swift"]
SHOPS = ["FUELCO", "PETROL", "FRESHMART", "BAKERY"]
FIRST = date(2020, 1, 1)


def among_words(share, spell=str):
    def make(random):
        if random.random() < share:
            word = random.choice(["unknown", "<5", "n/k", "refused"])
            return word, word in ("<5", "refused")
        number = random.choice([random.randrange(50, 9000), random.randrange(11000, 20000)])
        return spell(number), number > 10000

    return make


def dated(spell):
    def make(random):
        days = random.choice([random.randrange(900), random.randrange(1100, 2000)])
        return spell(FIRST + timedelta(days)), days > 1000

    return make


def clock(spell):
    def make(random):
        hour = random.choice([*range(1, 11), *range(14, 24)])
        return spell(time(hour, random.randrange(60), random.randrange(60))), hour > 12

    return make


def lasting(spell):
    def make(random):
        minutes = random.choice([random.randrange(1000), random.randrange(2000, 3000)])
        return spell(timedelta(minutes=minutes)), minutes > 1500

    return make


def listed(spell):
    def make(random):
        tags = random.sample(TOOLS, random.randint(1, 6))
        return spell(tags), "java" in tags

    return make


def described(pattern):
    def make(random):
        shop = random.choice(SHOPS)
        return pattern.format(shop, random.randrange(10**4, 10**5)), shop in SHOPS[:2]

    return make


# How to make a value and its class, the column's kind, and how it is put into words.
CASES = {
    "few words": (among_words(0.02), "number", r"x (=|is) \d+"),
    "many words": (among_words(0.6), "number", "x = refused"),
    "money and words": (among_words(0.3, "${:,}".format), "number", "x = <5"),
    "date": (dated(lambda day: day), "date", r"x (=|is) (before )?202\d-\d\d-\d\d"),
    "date or never": (
        dated(lambda d: str(d) if d.day > 3 or d.year < 2023 else "never"),
        "date",
        "x .*202",
    ),
    "time": (clock(lambda moment: moment), "time of day", r"x .*\d\d:\d\d"),
    "1:05 PM": (clock(lambda t: f"{t:%I:%M %p}".lstrip("0")), "time of day", r"x .*\d:\d\d"),
    "interval": (lasting(lambda span: span), "duration", r"x .*(hours|day)"),
    "3h 5m": (
        lasting(lambda s: "{:.0f}h {:.0f}m".format(*divmod(s.total_seconds() / 60, 60))),
        "duration",
        r"x .*\d hours",
    ),
    "a;b": (listed(";".join), "tags", "x has java$"),
    "a, b": (listed(", ".join), "tags", "x has java$"),
    "JSON": (listed(json.dumps), "tags", "x has java$"),
    "array": (listed(list), "tags", "x has java$"),
    "statement": (described("POS 4411 {} #{}"), "text", "x has .*fuelco"),
    "glued": (described("{}{}"), "text", "x has .*fuelco"),
}


def table(make, count, seed=0):
    random = Random(seed)
    return [(value, "yes" if is_yes else "no") for value, is_yes in map(make, [random] * count)]


def exported(db, result, name="test", **options):
    rows = db.query(db.export(name, **options)).to_dicts()
    return sorted([row[f"p_{label}"] for label in result.labels] for row in rows)


@pytest.mark.parametrize("method", ["auto", "naive"])
@pytest.mark.parametrize("case", CASES)
def test_each_kind_is_learnt_explained_exported_and_updated(db, case, method):
    make, kind, reason = CASES[case]
    rows = table(make, 300, 1)[:60]
    put(db, "train", "x label", table(make, 300))
    put(db, "test", "x label", rows)
    result = db.classify("test", method=method, reasons=1)
    assert result.model.training.kinds == {"x": kind}
    assert result.accuracy >= 0.95
    told = [top.description for tops in db.explain().pointers.values() for top in tops]
    assert any(re.search(reason, text or "") for text in (*told, *column(db, "reason_1")))
    np.testing.assert_allclose(exported(db, result), sorted(chances(db, result)), atol=1e-9)
    assert db.predict([[value] for value, _ in rows]) == column(db, "predicted")
    db.update("test")
    assert db.classify("test", model="latest").accuracy >= 0.95


@pytest.mark.parametrize("method", ["auto", "naive"])
def test_the_time_between_two_dates_decides(db, method):
    random, rows = Random(0), []
    for _ in range(300):
        start, wait = FIRST + timedelta(random.randrange(2000)), random.randrange(1, 30)
        rows.append((start + timedelta(wait), start, "late" if wait > 14 else "prompt"))
    put(db, "train", "shipped ordered label", rows)
    put(db, "test", "shipped ordered label", rows[:30])
    assert db.cross_validate("train", method=method, folds=2).accuracy > 0.9
    result = db.classify("test", method=method, reasons=1)
    assert re.fullmatch(r"time from ordered to shipped .*\d+ days.*", column(db, "reason_1")[0])
    np.testing.assert_allclose(exported(db, result), sorted(chances(db, result)), atol=1e-9)


def test_many_dates_give_few_distances(db):
    random = Random(0)
    rows = [
        (*(FIRST + timedelta(random.randrange(99)) for _ in range(8)), i % 2) for i in range(30)
    ]
    put(db, "train", "a b c d e f g h label", rows)
    assert sum(bool(feature.since) for feature in db.train().features) == 10


@pytest.mark.parametrize("method", ["auto", "naive"])
def test_later_dates_are_no_broken_feed_and_swamp_nothing(db, method):
    def rows(first):  # the class "a" grows rarer
        return [
            (first + timedelta(i, hours=i % 7), "red" if is_a else "blue", "ba"[is_a])
            for i in range(300)
            for is_a in [i % 10 < 7 - i / 60]
        ]

    put(db, "train", "at colour label", rows(datetime(2020, 1, 1)))
    put(db, "test", "at colour label", rows(datetime(2045, 1, 1)))
    assert db.classify("test", method=method).accuracy == 1
    db.update("test")


def test_a_word_that_training_never_saw_counts_as_missing(db):
    put(db, "train", "x c label", [(i + 0.5, "pq"[i % 2], "ab"[i % 2]) for i in range(30)])
    put(db, "test", "x c", [("refused", "p"), (None, "p"), ("<5", "p"), ("7", "q")])
    result = db.classify("test")
    first, second, third, _ = chances(db, result)
    assert first == second == third
    assert any('"<5" in x' in note for note in result.notes)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("postcode", range(100, 160), "category"),
        ("x", Random(0).sample(range(10_000, 99_999), 60), "category"),
        ("x", range(1960, 2020), "number"),
        ("x", range(1099, 7099, 100), "number"),
        ("number_of_shops", range(60), "number"),
    ],
)
def test_naive_takes_whole_numbers_for_codes(db, name, values, kind):
    put(db, "train", [name, "label"], [(v, "ab"[i % 2]) for i, v in enumerate(values)] * 4)
    assert db.train(method="naive").training.kinds == {name: kind}


def test_identifiers_addresses_and_names_stay_out(db):
    random, names = Random(0), [f"{a}{b}n" for a in "BDHJKLMRST" for b in ("a", "e", "i", "o")]
    rows = [
        (
            str(UUID(int=random.getrandbits(128))),
            f"CUST-{random.randrange(10**6)}",
            f"{names[i % 20]}{i}@example.org",
            f"{names[20 + i // 20]}, {names[i % 20]}",
            [random.random(), random.random()],
            "pq"[i % 2],
            "ab"[i % 2],
        )
        for i in range(200)
    ]
    put(db, "train", "key ref mail name vector c label", rows)
    assert db.train(method="naive").training.kinds == {"c": "category"}


def test_tags_tell_in_combination(db):
    rows = table(listed(";".join), 900)
    rows = [(tags, ("java" in tags) != ("c++" in tags)) for tags, _ in rows]
    put(db, "train", "x label", rows[:800])
    put(db, "test", "x label", rows[800:])
    assert db.classify("test").accuracy > 0.97


def test_a_rarer_tag_tells_beside_common_ones(db):
    rows = table(listed(";".join), 600)
    rows = [(tags + ";cobol" * (i % 50 == 0), i % 50 == 0) for i, (tags, _) in enumerate(rows)]
    put(db, "train", "x label", rows)
    assert db.classify("train").accuracy == 1


def test_rare_tags_and_words_are_not_shown(db):
    level, tools = table(among_words(0.2), 200), table(listed("|".join), 200)
    rows = [(x, tags, label) for (x, _), (tags, label) in zip(level, tools, strict=True)]
    put(db, "train", "x tools label", [*rows, *[("ask zelda", "go|quux", "rare")] * 3])
    result = db.classify("train", method="naive")
    shown = db.export("train") + repr(db.explain(top=50).pointers)
    assert "java" in shown
    assert not re.search("zelda|quux", shown)
    np.testing.assert_allclose(
        exported(db, result, "train"), sorted(chances(db, result)), atol=1e-9
    )


def test_a_label_of_tags_is_named_as_such(db):
    put(db, "train", "label x", table(listed(";".join), 200))
    with pytest.raises(DataError, match="holds lists of tags"):
        db.train()


def test_a_class_that_may_mean_no_label_is_pointed_out(db):
    put(db, "train", "x label", [("p", "yes"), ("q", "no"), ("p", "NA")] * 3)
    assert any("--missing NA" in note for note in db.train().training.notes)
