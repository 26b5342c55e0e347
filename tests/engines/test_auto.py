"""What `auto` promises, on tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from support import DATA, chances


def noisy_table(rows, seed):
    """Four columns that each tell a little."""
    rng = np.random.default_rng(seed)
    label = rng.random(rows) < 0.35
    return pd.DataFrame(
        {
            "x": rng.normal(label * 1.2).round(3),
            "y": rng.exponential(1 + label).round(3),
            "c": np.where(rng.random(rows) < 0.3 + 0.35 * label, "p", "q"),
            "d": rng.integers(0, 5 + 2 * label).astype(str) + "v",
            "label": np.where(label, "yes", "no"),
        }
    )


def run(db, change=lambda frame: frame, rows=1500, **options):
    train, test = change(noisy_table(rows, 0)), change(noisy_table(4000, 1))
    return db.classify(test, train=train, into="scored", **options)


def test_it_is_the_default_and_fits_bell_curves(db):
    db.load(DATA / "penguins")
    result = db.classify("test")
    assert result.model.method == "auto"
    assert result.accuracy >= 0.97
    assert any(term.tag == "joint" for term in result.model.used.values())


def test_with_few_rows_it_is_naive_and_says_so(db):
    db.load(DATA)
    model = db.train()
    assert (model.method, "auto is naive" in model.training.choices) == ("naive", True)


def test_copies_of_a_column_and_noise_cost_little(db):
    rng = np.random.default_rng(2)
    plain = run(db)

    def noise(frame):
        numbers = {f"n{i}": rng.normal(size=len(frame)) for i in range(25)}
        return frame.assign(
            **numbers, **{f"m{i}": rng.choice(list("abcd"), len(frame)) for i in range(25)}
        )

    for change in (lambda f: f.assign(**{f"c{i}": f.c for i in range(20)}), noise):
        result = run(db, change)
        assert result.accuracy >= plain.accuracy - 0.01
        assert result.log_loss <= plain.log_loss + 0.02


@pytest.mark.parametrize("kind", ["categories", "numbers"])
def test_xor_is_learnt_among_noise(db, kind):
    def table(seed):
        values = np.random.default_rng(seed).normal(size=(2000, 12))
        frame = pd.DataFrame(values if kind == "numbers" else values > 0).add_prefix("v")
        return frame.assign(label=(values[:, 3] > 0) ^ (values[:, 9] > 0))

    result = db.classify(table(1), train=table(0), into="scored")
    assert result.accuracy >= (0.95 if kind == "numbers" else 1)
    assert any({"v3", "v9"} == {f.column for f in t.features} for t in result.model.used.values())


def test_xor_of_four_possible_rows_is_learnt(db):
    frame = pd.DataFrame([(a, b, a ^ b) for a in (0, 1) for b in (0, 1)] * 50, columns=[*"aby"])
    assert db.classify(frame, train=frame, into="scored").accuracy == 1


def test_shuffled_labels_give_the_priors_back(db):
    result = run(db, lambda f: f.assign(label=np.random.default_rng(3).permutation(f.label)))
    yes = np.array(chances(db, result))[:, 1]
    assert np.abs(yes - 0.35).mean() < 0.03


@pytest.mark.parametrize("columns", [["x", "y", "c", "d"], ["c", "d"]])
def test_doubled_rows_change_little(db, columns):
    train, test = (noisy_table(n, seed)[[*columns, "label"]] for n, seed in ((600, 0), (4000, 1)))
    once = db.classify(test, train=train, into="scored")
    thrice = db.classify(test, train=pd.concat([train] * 3), into="scored")
    assert thrice.log_loss == pytest.approx(once.log_loss, abs=0.01)


def test_repeated_texts_do_not_make_it_sure(db):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.integers(0, 3000, 8).astype(str)) for _ in range(900)]
    frame = pd.DataFrame({"text": texts, "label": rng.integers(0, 2, 900)})
    train = pd.concat([frame[:300], frame[:200], frame[:100]])
    assert db.classify(frame[300:], train=train, into="scored").log_loss < 0.72


def test_word_order_counts(db):
    texts = [
        f"{a} bites {b} on day {i}" for i in range(60) for a, b in (("dog", "man"), ("man", "dog"))
    ]
    frame = pd.DataFrame({"text": texts, "label": ["usual", "news"] * 60})
    test = pd.DataFrame(
        {"text": ["a man bites a dog", "dog bites man", None], "label": ["news", "usual", None]}
    )
    assert db.classify(test, train=frame, into="scored").accuracy == 1


def test_a_weight_is_so_many_copies(db):
    train, test = noisy_table(500, 0), noisy_table(300, 1)
    train["w"] = np.where(train.label == "yes", 3, 1)
    weighted = np.array(chances(db, db.classify(test, train=train, weight="w", into="scored")))
    repeated = train.loc[train.index.repeat(train.w)].drop(columns="w")
    copied = np.array(chances(db, db.classify(test, train=repeated, into="scored")))
    assert np.abs(weighted - copied).mean() < 0.01
    assert weighted[:, 1].mean() > 0.48


def test_a_prior_shifts_the_odds_and_nothing_else(db):
    usual, even = (np.log(chances(db, run(db, prior=p))) @ [-1, 1] for p in ("rows", "uniform"))
    share = (noisy_table(1500, 0).label == "yes").mean()
    np.testing.assert_allclose(usual - even, np.log(share / (1 - share)), atol=1e-9)


def test_missing_is_a_value_and_surprises_are_survived(db):
    def hide(frame):
        return frame.assign(
            x=frame.x.where(frame.label == "no"), flag=np.where(frame.c == "p", "y", None)
        )

    assert run(db, hide).accuracy == 1
    odd = pd.DataFrame(
        {"x": [None, 1e90], "y": [None, -1e90], "c": [None, "new"], "d": [None, "?!"]}
    )
    result = db.classify(odd, train=noisy_table(1500, 0), into="scored")
    assert np.sum(chances(db, result), axis=1) == pytest.approx(1)
    assert chances(db, result)[0][1] == pytest.approx(0.35, abs=0.1)


def test_a_sorted_table_larger_than_the_sample_keeps_its_rare_class(db):
    train = noisy_table(60_000, 0).sort_values("label")
    rare = noisy_table(12, 5).assign(x=lambda f: f.x + 9, label="rare")
    test = pd.concat([noisy_table(2000, 1), rare.assign(y=1.0)])
    result = db.classify(test, train=pd.concat([train, rare]), into="scored")
    assert result.per_class["rare"].recall >= 0.8
    assert result.accuracy >= 0.78
    counted = db.query(
        "SELECT model, sum(count) FROM bayesdb_value_counts WHERE attribute = 'c' GROUP BY 1"
    )
    assert list(counted) == [("model_1", 60_012)]
