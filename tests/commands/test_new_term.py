"""A kind of term from outside the package, as docs/architecture.md shows it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from support import chances, column

import bayesdb
from bayesdb.engines.sql import Name
from bayesdb.terms.base import KINDS, Estimate, Form
from bayesdb.terms.keyed import KeyListTerm


@pytest.fixture
def last_letter():
    @dataclass(frozen=True, kw_only=True)
    class LastLetter(KeyListTerm):
        tag: ClassVar[str] = "last letter"

        @classmethod
        def propose(cls, feature, options):
            if feature.gives == "text":
                yield cls(feature=feature, estimates=(Estimate(Form.LIKELIHOOD, alpha=1.0),))

        def keys(self, writer, source, carried):
            kept = [writer.sql("{} AS {}", value, Name(name)) for name, value in carried.items()]
            text = self.feature.read(writer, source)
            return writer.sql("(SELECT {}, right({}, 1) AS value FROM {})", kept, text, source)

        def frame(self):
            return f"{self.feature.name} ends in ", ""

    yield
    del KINDS["last letter"]


def names(count, seed):
    rng = np.random.default_rng(seed)
    stems = ["".join(rng.choice([*"bcdfgklmnprst"], 7)) for _ in range(count)]
    return pd.DataFrame(
        {"name": [s + "ao"[i % 2] for i, s in enumerate(stems)], "label": [*"FM"] * (count // 2)}
    )


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_it_trains_stores_scores_explains_and_exports(last_letter, tmp_path, method):
    with bayesdb.connect(tmp_path / "new.duckdb") as db:
        db.train(names(200, 0), text="name", method=method, model="names")
    with bayesdb.connect(tmp_path / "new.duckdb") as db:
        db.load(names(20, 1), table="test")
        result = db.classify("test", model="names", reasons=1)
        assert result.accuracy == 1
        assert column(db, "reason_1")[:2] == [
            "name ends in a: 100.0% are F, against 50.0% overall",
            "name ends in o: 100.0% are M, against 50.0% overall",
        ]
        assert db.explain().pointers["F"][0].description == "name ends in a"
        [row] = db.explain_rows("test", where="bayesdb_row = 2")
        assert column(db, "reason_1")[1] in [part.reason for part in row.contributions]
        exported = {
            row["name"]: [row["p_F"], row["p_M"]] for row in db.query(db.export("test")).to_dicts()
        }
        np.testing.assert_allclose(
            [exported[name] for name in column(db, "name")], chances(db, result)
        )


def test_without_its_module_a_model_is_refused_by_name(last_letter, db):
    db.train(names(20, 0), text="name")
    kind = KINDS.pop("last letter")
    with pytest.raises(bayesdb.DataError, match='"last letter" is no kind of term'):
        db.explain()
    KINDS["last letter"] = kind
