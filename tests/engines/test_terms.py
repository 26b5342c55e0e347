"""The contract of a term, which every kind must keep."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from support import chances, mixed, put

from bayesdb.api.sources import open_source
from bayesdb.engines.sql import Sql
from bayesdb.files.options import ReadOptions
from bayesdb.scoring.profile import take_profile
from bayesdb.scoring.runner import prepare
from bayesdb.scoring.weights import derive_weights
from bayesdb.store.models import ModelStore
from bayesdb.terms.base import KINDS, Form, kind_of
from bayesdb.training.holding_out import HoldOut
from bayesdb.training.options import TrainingOptions
from bayesdb.training.sampling import draw_sample
from bayesdb.training.trainer import count_terms, set_up

NAMES = "x y c note shop label"
TAGS = [
    "category",
    "words",
    "characters",
    "gaussian",
    "cells",
    "joint",
    "pairs",
    "corrections",
    "tags",
]


def table(tag, count=1200, seed=0):
    """Rows in which a kind of term finds something."""
    rng, rows = np.random.default_rng(seed), []
    by_pair = np.random.default_rng(0).integers(3, size=(80, 4))
    for x, y, c, note, label in mixed(count, seed):
        shop, k = rng.integers(80), rng.integers(3)
        word = "".join(rng.choice([*"bdfghjmnpt"], 4)) + ["quick", "crawl", "stand"][k]
        special = {
            "pairs": by_pair[shop, ord(c or "s") % 4],
            "corrections": int((y - (x or 0) + (c == "p") / 2) % 1.5 > 0.75),
            "characters": k,
        }
        label = f"k{special[tag]}" if tag in special and rng.random() < 0.9 else label
        # Tags that are too rare to be features of their own.
        tags = ";".join(f"t{n}" for n in rng.choice(60, 2) + 30 * int(label[1]))
        note = f"{note} {word}" if tag == "characters" else note
        rows.append((x, y, c, note, tags if tag == "tags" else f"s{shop}", label))
    return rows


def test_every_kind_is_tested_here():
    own = {tag for tag, kind in KINDS.items() if kind.__module__.startswith("bayesdb.")}
    assert own <= set(TAGS)


def trained(db, tag):
    """Stores, as `alone`, a model that has one weighted term of a kind. Returns its place."""
    put(db, "train", NAMES, table(tag))
    db.train(text="note", method="naive" if tag == "gaussian" else "auto")
    with db.engine.workspace(), db.engine.transaction():
        store = ModelStore(db.engine)
        model, counts = store.load("latest")
        i = max(
            (
                i
                for i, term in enumerate(model.terms)
                if type(term) is kind_of(tag) and term.estimates
            ),
            key=lambda i: len(model.terms[i].features),
        )
        terms = [t if j == i else replace(t, estimates=()) for j, t in enumerate(model.terms)]
        store.save(replace(model, terms=tuple(terms), offsets=()), counts, "alone")
    return i


def counts_of(db, i):
    found = Counter()
    query = (
        f"SELECT value, class, count FROM bayesdb_value_counts WHERE model = 'alone' AND term = {i}"
    )
    for value, name, count in db.query(query):
        found[value, name] += count
    powers = "count, count * mean, squared_deviations + count * mean * mean"
    query = f"SELECT class, {powers} FROM bayesdb_number_stats"
    for name, *sums in db.query(f"{query} WHERE model = 'alone' AND term = {i}"):
        found.update({(power, name): total for power, total in enumerate(sums)})
    return found


@pytest.mark.parametrize("tag", TAGS)
def test_counts_add(db, tag):
    i = trained(db, tag)
    once, times = counts_of(db, i), 2 if kind_of(tag).is_counted else 1
    assert once
    for part in (table(tag)[:250], table(tag)[250:]):
        put(db, "part", NAMES, part)
        db.update("part", model="alone")
    assert counts_of(db, i) == pytest.approx({key: times * count for key, count in once.items()})
    db.forget("train", model="alone")
    assert counts_of(db, i) == pytest.approx(once)


@pytest.mark.parametrize("tag", TAGS)
def test_exported_sql_equals_classify(db, tag):
    trained(db, tag)
    put(db, "test", NAMES, table(tag, 40, 1))
    result = db.classify("test", model="alone")
    expected = chances(db, result)
    exported = db.query(db.export("test", model="alone")).to_dicts()
    by_row = {row["y"]: [row[f"p_{name}"] for name in result.labels] for row in exported}
    np.testing.assert_allclose([by_row[row[1]] for row in table(tag, 40, 1)], expected, atol=1e-9)
    assert np.ptp(expected, axis=0).max() > 0.01


@pytest.mark.parametrize("tag", sorted(set(TAGS) - {"gaussian", "corrections"}))  # never held out
def test_held_out_evidence_equals_retraining_without_the_row(db, tag):
    """Only the classes' totals keep the row, which is about 1 of their 400."""
    i, engine = trained(db, tag), db.engine
    with engine.workspace(), engine.transaction():
        model, counts = ModelStore(engine).load("alone")
        # A correction is held out by folds, not by taking a row from the counts.
        plain = tuple(e for e in model.terms[i].estimates if e.form != "correction")
        plain = plain or tuple(
            replace(e, form=Form.LIKELIHOOD, alpha=1.0) for e in model.terms[i].estimates
        )
        terms = (replace(t, estimates=plain) if j == i else t for j, t in enumerate(model.terms))
        model = replace(model, terms=tuple(terms))
        source = open_source(engine, "train", ReadOptions())
        tally = count_terms(set_up(engine, source, TrainingOptions(text="note")))
        drawn, sample = draw_sample(tally, model.features, HoldOut())
        term = model.terms[i]
        [place] = tally.add([term]) if not term.category else [i]
        [fetched] = type(term).fetch({place: term}, tally, drawn)
        again, evidence = term.held_out(sample, fetched)
        values = engine.summary("counts", engine.sql("SELECT * FROM {} AS counts", counts.values))
        ModelStore(engine).save(model, replace(counts, values=values), "alone")
    assert [e.alpha for e in again.estimates] == [e.alpha for e in term.estimates]
    held_out = np.tensordot([e.weight for e in term.estimates], evidence, 1)
    ys = next(numbers for feature, numbers in sample.numbers.items() if feature.name == "y")

    def evidence_in_sql():
        with engine.workspace(), engine.transaction():
            model, counts = ModelStore(engine).load("alone")
            weights, rows = (
                derive_weights(engine, model, counts),
                open_source(engine, "one", ReadOptions()),
            )
            plan = prepare(engine, model, weights, take_profile(engine, model, rows))
            logs = [Sql(f"ln(bayesdb_e{k}) - {weights.constants[k]} * 1e0") for k in range(3)]
            scored = plan.probabilities(rows.columns[:1])
            [row] = engine.rows(engine.sql("SELECT {} FROM {} AS scored", logs, scored))
        return np.array(row) - np.mean(row)

    errors, leaks = [], []
    for row in table(tag)[:3]:
        put(db, "one", NAMES, [row])
        expected = held_out[:, np.flatnonzero(ys == row[1])[0]]
        leaks.append(np.abs(evidence_in_sql() - (expected - expected.mean())).max())
        db.forget("one", model="alone")
        errors.append(np.abs(evidence_in_sql() - (expected - expected.mean())).max())
        db.update("one", model="alone")
    assert max(errors) < 0.01 * sum(e.weight for e in term.estimates)
    assert sum(errors) < 0.75 * sum(leaks)
