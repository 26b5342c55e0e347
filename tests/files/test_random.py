"""Seeded random tables read back equal, and damaged files load or get a message."""

import csv
import io
import os
import random
from datetime import date, timedelta

import pytest

from bayesdb.errors import DataError

SEEDS = range(int(os.environ.get("BAYESDB_TEST_SEEDS", "60")))
PIECES = ["ab", "Z", "é", "青", " ", ",", ";", "|", "\t", '"', "'", "\n", "\r\n", "\\", "#", "7"]


def random_column(rng, rows, decimal):
    """Pairs of a value and its spelling."""
    kind = rng.choice(["integer", "float", "date", "code", "text"])
    layout = rng.choice(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d"])
    for index in range(rows):
        if index and rng.random() < 0.15:
            yield None, rng.choice(["", "?"] + ["NA", "null"] * (kind not in ("code", "text")))
        elif kind == "integer":
            yield (value := rng.randint(-(10 ** rng.randint(1, 18)), 10**9)), str(value)
        elif kind == "float":
            value = round(rng.gauss(0, 10 ** rng.randint(0, 9)), rng.choice([1, 2, 20]))
            yield value, repr(value).replace(".", decimal)
        elif kind == "date":
            yield (value := date(1990, 1, 1) + timedelta(rng.randrange(20000))), f"{value:{layout}}"
        else:
            text = f"x{''.join(rng.choices(PIECES, k=rng.randrange(5)))}y"
            yield (value := text if kind == "text" else f"0{rng.randrange(99)}"), value


@pytest.mark.parametrize("seed", SEEDS)
def test_random_table_in_a_random_layout(files, seed):
    rng = random.Random(seed)
    delimiter, newline = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
    decimal, rows = rng.choice(".," if delimiter == ";" else "."), rng.randint(3, 30)
    columns = [[(n, str(n)) for n in rng.sample(range(10, 999), rows)]]
    columns += [list(random_column(rng, rows, decimal)) for _ in range(rng.randint(1, 5))]
    rng.shuffle(columns)
    has_header, trailing = rng.random() < 0.7, [""] * (rng.random() < 0.2)
    names = [f"{'col ' if has_header else 'column'}{n + 1}" for n in range(len(columns))]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])

    def line(cells):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerow([*cells, *trailing])
        return text.getvalue().removesuffix("\r\n") + newline

    content = rng.choice(["", "\ufeff"])
    if has_header:
        content += rng.choice(["", f"Report{newline}", f"sep={delimiter}{newline}"]) + line(names)
    for row in zip(*columns, strict=True):
        content += line(text for _, text in row) + newline * (rng.random() < 0.1)
    values = [tuple(value for value, _ in row) for row in zip(*columns, strict=True)]
    assert files.read(content) == [tuple(names), *values]


SAMPLES = {
    "t.csv": 'Title\na,b,c\n1,"x, y",2024-01-31\n$2.5,z,13/02/2024\n3,"q""",NA\n',
    "t.tsv": 'a\tb\n1\t"x\n2,5\ty z\n',
    "t.txt": 'a  b\n1  "x y"\n2  z\n',
    "t.arff": "@relation r\n@attribute a {x,'y z'}\n@attribute b real\n@data\n'y z',1\n{1 2}\n",
    "t.json": '[{"a": 1, "b": "x"}, {"a": 2.5, "c": [{"d": null}]}]',
}


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_file_loads_or_gets_a_message(files, name):
    for seed in SEEDS:
        rng, content = random.Random(seed), bytearray(SAMPLES[name].encode())
        for _ in range(rng.randint(1, 6)):
            start = rng.randrange(len(content) + 1)
            junk = bytes(rng.choices(b"\0\xff\r\n\t \"',;|{}[]%@\\?-.0e", k=rng.randrange(3)))
            content[start : start + rng.choice([0, 1, 2, 30])] = junk
        try:
            assert len(files.read(bytes(content), name)) == files.loaded.rows + 1
        except DataError as error:
            assert name in str(error)
