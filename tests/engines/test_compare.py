"""Paired differences between results of the same rows."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import execute, mixed, put, rows_of

from bayesdb import DataError, UsageError
from bayesdb.metrics.intervals import student_quantile

COLUMNS = {"actual": "y", "predicted": "p"}


def rivals(rng, count, rows, share, skills=None):
    """Models that see one signal, each through noise of its own."""
    y = rng.random(rows) < share
    signal = rng.normal(1.5 * y)
    scores = [skill * signal + rng.normal(0, 0.7, rows) for skill in skills or [1] * count]
    odds = [np.exp(score - 0.75) * share / (1 - share) for score in scores]
    return [pd.DataFrame({"id": range(rows), "y": y * 1, "p": o / (1 + o)}) for o in odds]


def placements(frame):
    member = frame["y"].to_numpy() == 1
    p = frame["p"].to_numpy()
    won = (np.sign(np.subtract.outer(p[member], p[~member])) + 1) / 2
    return won.mean(1), won.mean(0)


@pytest.mark.parametrize("histogram", [False, True])
def test_intervals_are_the_textbook_ones(db, monkeypatch, histogram):
    if histogram:
        monkeypatch.setattr("bayesdb.metrics.roc._MOST_SORTED_ROWS", 0)
    a, b = (
        f.round(2).clip(upper=999) for f in rivals(np.random.default_rng(0), 2, 600, 0.2, [0.5, 2])
    )
    a, b = (f.assign(p=f["p"].clip(0.01, 0.99)) for f in (a, b))
    [contrast] = db.compare(a, b.sample(frac=1, random_state=0), **COLUMNS).contrasts
    found = contrast.differences

    losses = [-np.log(np.where(f["y"], f["p"], 1 - f["p"])) for f in (b, a)]
    paired = stats.ttest_rel(*losses).confidence_interval()
    assert found["log_loss"].interval == pytest.approx(tuple(paired))

    gaps = [new - old for new, old in zip(placements(b), placements(a), strict=True)]
    error = np.sqrt(sum(gap.var(ddof=1) / len(gap) for gap in gaps))
    delong = stats.t.interval(0.95, len(gaps[0]) - 1, gaps[0].mean(), error)
    assert found["roc_auc"].interval == pytest.approx(delong, abs=1e-6)

    old, new = (((f["p"] > 0.5) == f["y"]) for f in (a, b))
    gained, lost = (sum(new & ~old) + 1) / 602, (sum(old & ~new) + 1) / 602
    error = np.sqrt((gained + lost - (gained - lost) ** 2) / 602)
    assert found["accuracy"].interval == pytest.approx(
        stats.norm.interval(0.95, gained - lost, error)
    )
    assert contrast.verdict.startswith("results 2 ranks the rows better than results 1: ROC AUC +")


def test_students_quantile():
    for freedom in (1, 2, 3, 5, 30, 10**6):
        assert student_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)


def test_equally_good_models_are_seldom_called_different(db):
    if db.url != ":memory:":
        pytest.skip("the same statements, many times")
    findings = []
    for seed in range(40):
        pair = rivals(np.random.default_rng(seed), 2, 300, 0.15 if seed % 2 else 0.5)
        differences = db.compare(*pair, **COLUMNS).contrasts[0].differences
        findings += [own.finding for own in differences.values()]
    assert 0.01 < 1 - findings.count("no clear difference") / len(findings) < 0.1


def test_rows_of_a_group_count_as_one_draw(db):
    a, b = rivals(np.random.default_rng(0), 2, 200, 0.2)
    once = db.compare(a, b, **COLUMNS).contrasts[0].differences
    copies = [pd.concat([f] * 9).assign(row=range(1800)) for f in (a, b)]
    plain, grouped = (
        db.compare(*copies, group=g, **COLUMNS).contrasts[0].differences for g in (None, "id")
    )
    for metric, own in once.items():
        assert np.ptp(grouped[metric].interval) == pytest.approx(np.ptp(own.interval), rel=0.07)
        assert np.ptp(plain[metric].interval) < 0.4 * np.ptp(own.interval)


@pytest.fixture
def two(db):
    """Results of a table that has no row numbers, as one that was made by SQL."""
    put(db, "train", "x y c note label", mixed(200, 0))
    put(db, "loaded", "x y c note label", mixed(150, 1))
    execute(db, "CREATE TABLE test AS SELECT x, y, c, note, label FROM loaded")
    options = {"method": "naive", "text": "note"}
    return db.classify("test", into="a", ignore="note", method="naive"), db.classify(
        "test", into="b", **options
    )


def test_stored_results_of_several_classes(db, two):
    result = db.compare("a", "b", "SELECT * FROM a")
    better, same = result.contrasts
    assert (better.deciding.metric, better.finding, result.rows) == ("accuracy", "better", 150)
    for metric, own in better.differences.items():
        assert (own.first, own.other) == pytest.approx([getattr(r, metric) for r in two])
    assert {own.finding for own in same.differences.values()} == {"no clear difference"}

    def influences(table):
        rows = pd.DataFrame(rows_of(db, table)).sort_values("y")
        total = np.zeros(len(rows))
        for name in two[0].labels:
            member = (rows["label"] == name).to_numpy()
            own = placements(pd.DataFrame({"y": member, "p": rows[f"p_{name}"]}))
            for side, values in zip((member, ~member), own, strict=True):
                total[side] += (values - values.mean()) / np.sqrt(len(values) * (len(values) - 1))
        return total / 3

    error = np.linalg.norm(influences("b") - influences("a"))
    assert np.ptp(better.differences["roc_auc"].interval) / 2 == pytest.approx(2 * error, rel=0.02)


def test_results_of_other_rows_are_refused(db, two):
    with pytest.raises(DataError, match=r"has 150 rows with a label and .* not of the same rows"):
        db.compare("a", "SELECT * FROM b WHERE y > 0")
    db.classify("SELECT x + 1 AS x, y, c, note, label FROM test", model="latest", into="moved")
    with pytest.raises(DataError, match=r"not of the same rows: 1.. of 150 have no partner"):
        db.compare("a", "moved")
    assert db.compare("a", "moved", on="y").rows == 150
    db.classify("test", model="latest", keep="c", into="narrow")
    with pytest.raises(DataError, match="cannot be paired"):
        db.compare("a", "narrow")
    with pytest.raises(UsageError):
        db.compare("a")


def test_another_tools_predictions_beside_results_with_late_labels(db):
    rng = np.random.default_rng(0)
    train, test = (rivals(rng, 1, 300, 0.5)[0].rename(columns={"p": "x"}) for _ in range(2))
    db.classify(
        test[["id", "x"]], train=train, label="y", ignore="id", into="ours", min_confidence=0.8
    )
    theirs = pd.DataFrame({"id": test["id"], "guess": rng.choice(["0", "1"], 300)})
    result = db.compare("ours", theirs, predicted="guess", outcomes=test[["id", "y"]], on="id")
    [contrast] = result.contrasts
    assert (contrast.finding, list(contrast.differences)) == ("worse", ["accuracy"])
    assert result.results["ours"].compared_rows == 300


def test_a_group_is_what_it_is_in_training(db):
    """Letter case plays no part, and a row without a value is in no group."""
    pair = rivals(np.random.default_rng(0), 2, 200, 0.2)

    def interval(who):
        contest = db.compare(*(f.assign(who=who) for f in pair), group="who", **COLUMNS)
        return contest.contrasts[0].differences["accuracy"].interval

    names = [f"p{n % 20}" for n in range(200)]
    shouted = [f" {name.upper()}" for name in names[100:]]
    assert interval(names[:100] + shouted) == pytest.approx(interval(names))
    alone = [f"own{n}" for n in range(160)]
    assert interval(names[:40] + [None] * 160) == pytest.approx(interval(names[:40] + alone))


def test_results_that_are_given_twice_get_names_of_their_own(db, two):
    db.classify("test", model="latest", into="a (3)")
    assert list(db.compare("a", "a (3)", "a").results) == ["a", "a (3)", "a (3) (3)"]
