"""Text columns: the textbook models, and what a word is."""

import random
import unicodedata

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from support import DATA, chances, column, put


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, 0.689759), ({"text_model": "bernoulli"}, 0.191067), ({"prior": "words"}, 0.664008)],
)
def test_the_china_example(db, options, expected):
    db.load(DATA / "china")
    db.classify("test", **options)
    assert column(db, "p_yes") == [pytest.approx(expected, abs=5e-7)]


def documents(seed, count):
    rng = random.Random(seed)
    words = [f"w{i}" for i in range(40 + seed)]
    labels = [rng.randrange(3) for _ in range(count)]
    return [
        (" ".join(rng.choices(words[k * 5 :], k=rng.randrange(12))) + "!", f"c{k}") for k in labels
    ]


@pytest.mark.parametrize("ngrams", [1, 3])
@pytest.mark.parametrize(
    ("model", "peer"),
    [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB), ("complement", ComplementNB)],
)
def test_probabilities_agree_with_scikit_learn(db, model, peer, ngrams):
    train, test = documents(0, 80), documents(9, 30)
    weights = [1 + i % 3 / 2 for i in range(len(train))]
    put(db, "train", "text label w", [(*row, w) for row, w in zip(train, weights, strict=True)])
    put(db, "test", "text label", test)
    prior = "uniform" if model == "complement" else "rows"
    options = {"alpha": 0.5, "ngrams": ngrams, "prior": prior, "stop_words": ["W12"]}
    result = db.classify("test", text_model=model, weight="w", **options)
    vectorizer = CountVectorizer(ngram_range=(1, ngrams), stop_words=["w12"])
    texts, labels = zip(*train, strict=True)
    fitted = peer(alpha=0.5).fit(vectorizer.fit_transform(texts), labels, weights)
    expected = fitted.predict_proba(vectorizer.transform(text for text, _ in test))
    np.testing.assert_allclose(chances(db, result), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Don't\tSTOP_me,\nnow-2!", {}, "don t stop me now 2"),
        ("Don't\tSTOP_me,\nnow-2…", {}, "don t stop me now 2"),
        (f"Café {unicodedata.normalize('NFD', 'café')}", {}, "café"),
        ("ΟΔΟΣ οδος, Καλημέρα", {}, "οδοσ καλημέρα"),
        ("Привет,\u00a0МИР", {}, "привет мир"),
        ("\u200fمَرْحَبًا، بالعالم؟", {}, "مَرْحَبًا بالعالم"),
        ("नमस्ते दुनिया। क्\u200dष", {}, "नमस्ते दुनिया क्\u200dष"),
        ("买了iPhone15，很好", {}, "买 了 iphone15 很 好"),
        ("東京タワーへ。", {}, "東 京 タ ワ ー へ"),
        ("안녕 하세요", {}, "안녕 하세요"),
        ("我们\u3000喜欢 C++ ，", {"tokens": "spaces"}, "我们 喜欢 c++ ，"),
        ("US us", {"case_sensitive": True}, "US us"),
        ("很好 a", {"ngrams": 2}, "很 好 a 很_好 好_a"),
    ],
)
def test_words(db, text, options, words):
    put(db, "train", "text label", [(text, "A"), ("", "B")])
    db.train(text="text", method="naive", **options)
    found = {value for (value,) in db.query("SELECT value FROM bayesdb_value_counts")}
    assert found == {word.replace("_", " ") for word in words.split(" ")}


def test_texts_without_known_words_get_the_priors(db):
    train = [("good fine day", "A"), ("bad sad day", "B"), ("", "B"), (None, "B"), ("!!!", "B")]
    put(db, "train", "text label", train)
    put(db, "test", "text", [("",), (None,), ("!!!",), ("quite unheard of",)])
    db.train(text="text")
    before = sorted(db.query("SELECT * FROM bayesdb_value_counts"))
    assert chances(db, db.classify("test", model="latest")) == [pytest.approx([0.2, 0.8])] * 4
    assert sorted(db.query("SELECT * FROM bayesdb_value_counts")) == before


def test_a_long_one_sided_text_does_not_underflow(db):
    put(db, "train", "text label", [("good good good", "A"), ("bad bad bad", "B")])
    put(db, "test", "text", [("good " * 5000,)])
    assert chances(db, db.classify("test")) == [[1, 0]]


def test_counts_stay_sparse_with_many_classes_and_words(db):
    rows = [(" ".join(f"w{k}x{i}" for i in range(200)), f"c{k}") for k in range(500)]
    put(db, "train", "text label", rows)
    db.train(label="label", method="naive")
    assert list(db.query("SELECT count(*) FROM bayesdb_value_counts")) == [(100_000,)]


def test_text_works_beside_categories_and_numbers(db):
    rows = [(text, "pq"[i % 2], i % 7, label) for i, (text, label) in enumerate(documents(0, 60))]
    put(db, "train", "text c x label", rows)

    def log_chances(**options):
        return np.log(chances(db, db.classify("train", prior="uniform", **options)))

    parts = log_chances(ignore="text") + log_chances(ignore="c,x") - log_chances()
    np.testing.assert_allclose(parts - parts[:, :1], 0, atol=1e-9)


@pytest.mark.parametrize("words", ["Tokyo\r\nJAPAN\r\n", "tokyo, japan", '"tokyo";"japan"'])
def test_stop_words_may_be_lines_or_a_list(db, tmp_path, words):
    db.load(DATA / "china")
    (tmp_path / "stop.txt").write_text(words)
    db.classify("test", stop_words=tmp_path / "stop.txt")
    yes, no = 3 / 4 * (6 / 12) ** 3, 1 / 4 * (2 / 5) ** 3
    assert column(db, "p_yes") == pytest.approx([yes / (yes + no)])
