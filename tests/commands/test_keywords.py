"""Options and messages, as a Python caller meets them."""

import inspect
import subprocess
import sys
from dataclasses import fields

import pytest
from support import DATA, ROOT, cli

import bayesdb
from bayesdb.errors import SWITCHES, quoted, worded
from bayesdb.sklearn import BayesClassifier
from bayesdb.training.options import TrainingOptions


def test_signatures_show_each_option_with_its_type_and_default():
    shown = inspect.signature(bayesdb.Database.classify).parameters
    assert (shown["keep"].default, shown["alpha"].annotation) == ((), float | None)
    methods = [m for name, m in inspect.getmembers(bayesdb.Database) if name[0] != "_"]
    every = [p for method in methods for p in inspect.signature(method).parameters.values()]
    assert not [p for p in every if p.kind == p.VAR_KEYWORD]
    assert {p.name for p in every if p.annotation in ("bool", bool, bool | None)} == SWITCHES


def test_the_types_of_the_keywords_are_current():
    made = subprocess.check_output(
        [sys.executable, ROOT / "docs/write_keyword_types.py"], text=True
    )
    assert made == (ROOT / "bayesdb/api/keyword_types.pyi").read_text("utf-8"), "run make docs"


def test_the_estimator_has_the_training_options():
    declared = {field.name: field.default for field in fields(TrainingOptions)}
    del declared["label"], declared["weight"]  # which are y and sample_weight
    del declared["with_"]  # the estimator has no other tables
    assert BayesClassifier().get_params() == declared


@pytest.mark.parametrize(
    ("message", "in_python"),
    [
        ("--min-confidence is 2.", "`min_confidence` is 2."),
        ("--precision 0.95 or --budget 5%.", '`precision=0.95` or `budget="5%"`.'),
        ("Give --header or --no-header.", "Give `header=True` or `header=False`."),
        ("Give --date-order dmy (--from).", 'Give `date_order="dmy"` (`from_`).'),
        ('Say --label "--a" or --alpha 0.', 'Say `label="--a"` or `alpha=0`.'),
        ("Use `bayesdb cross-validate --into NAME`.", "Use `db.cross_validate(into=...)`."),
        ("Use `classify --append`.", "Use `db.classify(append=True)`."),
        ("Use `bayesdb drop 'it'\"'\"'s --a'`.", 'Use `db.drop("it\'s --a")`.'),
        (
            "a--b and --old.csv need the extra `spark`.",
            "a--b and --old.csv need the extra `spark`.",
        ),
    ],
)
def test_flags_and_commands_become_keywords_and_methods(message, in_python):
    assert worded(message) == in_python


@pytest.mark.parametrize(
    "value", ["a --label", '5" --top x', 'a "b" --c', "`bayesdb load`", "\n--a"]
)
def test_a_quoted_value_stays(value):
    text = quoted(value)
    assert worded(f"{text} or {text}: give --into.") == f"{text} or {text}: give `into`."


def test_each_caller_reads_their_own_terms(folder):
    cli("load", DATA)
    assert "Give --replace, --append, or another --table." in cli("load", DATA, code=1).stderr
    with bayesdb.connect() as db:
        with pytest.raises(bayesdb.DataError, match="`append=True`, or another `table`"):
            db.load(DATA)
        notes = db.classify("test", cost={("yes", "no"): 5}).notes
    assert any("a mistake that `cost` does not list" in note for note in notes)
