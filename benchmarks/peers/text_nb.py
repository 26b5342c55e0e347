"""scikit-learn on text. Usage: text_nb.py TRAIN TEST OUTPUT.parquet words|pairs|jieba|tfidf"""

import sys

import polars as pl
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

read = pl.read_parquet if sys.argv[1].endswith(".parquet") else pl.read_csv
train, test, mode = read(sys.argv[1]), read(sys.argv[2]), sys.argv[4]
options = {"ngram_range": (1, 2)} if "pairs" in mode else {}
if "jieba" in mode:
    import jieba

    options |= {"tokenizer": jieba.lcut, "token_pattern": None}
if "tfidf" in mode:
    from sklearn.linear_model import LogisticRegression

    vectorizer, model = TfidfVectorizer(**options), LogisticRegression(C=10, max_iter=1000)
else:
    from sklearn.naive_bayes import MultinomialNB

    vectorizer, model = CountVectorizer(**options), MultinomialNB()

model.fit(vectorizer.fit_transform(train["text"].fill_null("")), train["label"].to_numpy())
probabilities = model.predict_proba(vectorizer.transform(test["text"].fill_null("")))
test = test.with_columns(
    pl.Series("predicted", model.classes_[probabilities.argmax(axis=1)].tolist()),
    pl.Series("confidence", probabilities.max(axis=1)),
    *(pl.Series(f"p_{name}", probabilities[:, k]) for k, name in enumerate(model.classes_)),
)
test.write_parquet(sys.argv[3])
print((test["predicted"] == test["label"]).mean())
