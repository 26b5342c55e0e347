"""Plans that are chosen by the size of a job must give what the plain ones give."""

import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from support import chances, column, put, rows_of

from bayesdb import DataError, constants
from bayesdb.scoring import result_rows
from bayesdb.terms import characters, keyed, sparse


def wide(seed, count):
    """45 categories and 12 numbers, with gaps, other spellings and values of each seed's own."""
    rng = random.Random(seed)
    for _ in range(count):
        k = rng.randrange(3)
        values = [rng.choice(["a", "b ", "bee", None, f"c{k}", f"s{seed}"]) for _ in range(45)]
        numbers = [rng.gauss(k * j / 10, 1) if rng.random() < 0.9 else None for j in range(12)]
        yield *values, *numbers, f"k{k}"


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_a_list_of_cells_gives_what_a_join_for_each_column_gives(db, monkeypatch, method):
    dialect = db.engine.dialect
    if not dialect.capabilities.short_rows:
        pytest.skip("this engine has only the one plan")
    names = [f"x{j}" for j in range(57)] + ["label"]
    put(db, "train", names, list(wide(0, 150)))
    put(db, "test", names, list(wide(1, 30)))
    listed = chances(db, db.classify("test", method=method))
    monkeypatch.setattr(dialect, "capabilities", replace(dialect.capabilities, short_rows=0))
    joined = chances(db, db.classify("test", method=method))
    np.testing.assert_allclose(listed, joined, atol=1e-9)


def test_copied_columns_that_are_joined_back_stay_with_their_rows(db, monkeypatch):
    names = [f"x{j}" for j in range(57)] + ["label"]
    put(db, "train", names, list(wide(0, 60)))
    put(db, "test", names, list(wide(1, 30)))
    db.classify("test", reasons=1)
    carried = rows_of(db)
    monkeypatch.setattr(result_rows, "_MOST_CARRIED", 10)
    statements = []
    db.engine.trace = statements.append
    db.classify("test", model="latest", reasons=1)
    assert any("AS copies" in statement for statement in statements)
    assert rows_of(db) == [pytest.approx(row) for row in carried]


@pytest.mark.parametrize("columns", [1, 12])
def test_a_number_whose_square_overflows_is_refused(db, columns):
    rows = [(*[i + 0.5] * columns, f"k{i % 2}") for i in range(9)]
    names = [f"x{j}" for j in range(columns)] + ["label"]
    put(db, "train", names, [*rows, (*[1e300] * columns, "k0"), (*[-1e308] * columns, "k0")])
    with pytest.raises(DataError, match="not a number between"):
        db.train()


def texts(seed, count, classes):
    rng = random.Random(seed)
    words = [f"{a}{b}{c}ing" for a in "bdfg" for b in "aeiou" for c in "lmn"[: 2 + seed]]
    labels = [i % classes for i in range(count)]
    return [
        (" ".join(rng.choices(words[k * 3 :], k=rng.randrange(12))) + "!", f"c{k}") for k in labels
    ]


@pytest.fixture
def blocks_of_three(monkeypatch):
    monkeypatch.setattr(keyed, "MOST_DENSE_CLASSES", 2)
    monkeypatch.setattr(sparse, "_WIDTH", 3)


@pytest.mark.usefixtures("blocks_of_three")
@pytest.mark.parametrize(
    ("model", "peer"),
    [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB), ("complement", ComplementNB)],
)
def test_sparse_weights_agree_with_scikit_learn(db, model, peer):
    train, test = texts(0, 80, 7), texts(1, 30, 7)
    put(db, "train", "text label", train)
    put(db, "test", "text label", test)
    prior = "uniform" if model == "complement" else "rows"
    result = db.classify("test", text_model=model, prior=prior, reasons=1)
    vectorizer = CountVectorizer()
    fitted = peer().fit(vectorizer.fit_transform(t for t, _ in train), [k for _, k in train])
    expected = fitted.predict_proba(vectorizer.transform(text for text, _ in test))
    np.testing.assert_allclose(chances(db, result), expected, rtol=0, atol=1e-9)
    assert any(column(db, "reason_1"))


def test_a_tuned_text_scores_alike_under_every_plan(db, monkeypatch, request):
    monkeypatch.setattr(constants, "NEGLIGIBLE", -1)  # keeps the weakest terms too
    rng = random.Random(0)
    for table, seed in (("train", 0), ("test", 1)):
        misspelt = [
            (" ".join(rng.choice("qrstvwxyz") + w + rng.choice("qrstvwxyz") for w in t.split()), k)
            for t, k in texts(seed, 300, 7)
        ]
        put(
            db,
            table,
            "text label",
            [(f"{text} {k}x" * (i % 2) or text, k) for i, (text, k) in enumerate(misspelt)],
        )
    result = db.classify("test")
    assert "characters" in {term.tag for term in result.model.used.values()}
    by_word = chances(db, result)
    monkeypatch.setattr(characters, "_FEWEST_ROWS_BY_WORD", 10**6)
    plain = chances(db, db.classify("test", model="latest"))
    np.testing.assert_allclose(by_word, plain, atol=1e-9)
    request.getfixturevalue("blocks_of_three")
    np.testing.assert_allclose(chances(db, db.classify("test", model="latest")), plain, atol=1e-9)
    assert db.explain().to_dict()


def test_a_large_table_counts_only_the_readings_of_a_text_that_add_to_its_words(db, monkeypatch):
    """The class lies in the order of two words, so pairs tell it, and stems and letters do not."""
    monkeypatch.setattr(constants, "MOST_ROWS", 400)
    rng, rows = random.Random(0), []
    for i in range(1200):
        telling = "red wine" if (i % 2) ^ (rng.random() < 0.2) else "wine red"
        others = [f"w{rng.randrange(50)}" for _ in range(4)]
        rows.append((" ".join([*others[:2], telling, *others[2:]]), f"k{i % 2}"))
    put(db, "train", "text label", rows)
    assert [term.name for term in db.train().terms] == ["text", "text (runs of 2)"]
