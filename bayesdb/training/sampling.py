"""Drawing the bounded sample on which `auto` makes its choices, by the hash of the rows' values."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bayesdb import constants
from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Column, Family, Name, Source, Sql
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature, has_text
from bayesdb.features.values import count_values
from bayesdb.terms.base import categories_of
from bayesdb.terms.sample import Array, Category, Sample
from bayesdb.terms.tally import CLASS, CountedRows, Tally
from bayesdb.training.holding_out import HoldOut
from bayesdb.tuning.blocks import in_blocks
from bayesdb.tuning.copies import Groups, weigh_groups

_DRAW = Column("bayesdb_draw", "BIGINT", Family.INTEGER)
_COLUMNS_AT_ONCE = 200  # planning a SELECT takes time in the square of its width


def draw_sample(
    tally: Tally, features: Sequence[Feature], hold_out: HoldOut
) -> tuple[Source, Sample]:
    """The sample as a table and as arrays. Equal rows of one class are one row of it."""
    rows, engine = tally.rows, tally.rows.engine
    shares = _drawn_shares(rows, features)
    values = [feature.read(engine, rows.source) for feature in features]
    identity = engine.macro("row_hash", [*values, *hold_out.keys(engine, rows.source).values()])
    query = engine.render(
        "training/sample_groups",
        source=rows.source,
        identity=identity,
        weight=rows.weight,
        shares=engine.literal_rows(["class", "share"], list(enumerate(shares.tolist()))),
    )
    groups = engine.scratch("groups", query)
    figures = "SELECT class, drawn_rows, all_rows, all_weight, classes FROM {} ORDER BY draw"
    classes, drawn_rows, all_rows, weight, kinds = engine.arrays(engine.sql(figures, groups), 5)
    equal = Groups(drawn_rows, all_rows, weight, kinds, shares[classes])

    needed = (column for feature in features for column in feature.columns(rows.source))
    columns = list(dict.fromkeys([*needed, *hold_out.columns(rows.source)]))
    several = bool(all_rows.max() > 1)
    query = engine.render(
        "training/draw_sample",
        source=rows.source,
        columns=[engine.sql("source.{}", column) for column in columns],
        groups=groups,
        identity=identity,
        several=several,
        thinned=all_rows.sum() > 2 * len(all_rows),  # comparing whole rows is slow if they are wide
    )
    table = engine.scratch("sample", query)
    if several:
        firsts = engine.sql("SELECT min(bayesdb_member) FROM {} GROUP BY bayesdb_draw", table)
        query = engine.sql("SELECT * FROM {} WHERE bayesdb_member IN ({})", table, firsts)
        table = engine.scratch("sample", query)
    drawn = engine.in_parts(
        Source(table, columns, rows.source.title), len(classes), has_text(features), _DRAW
    )
    whole, nan = bool((shares == 1).all()), math.nan
    read = {f: f.read(engine, drawn) for f in features if f.gives == Kind.NUMBER}
    filled = [engine.sql("coalesce({}, {})", value, nan) for value in read.values()]
    numbers = dict(zip(read, _fetch(engine, drawn, filled), strict=True))
    categories = fetch_categories(tally, list(categories_of(tally.terms)), drawn, whole)
    arrays = [*numbers.values(), *(category.codes for category in categories.values())]
    weights = weigh_groups(equal, arrays, rows.size, has_text(features))
    class_sizes = np.array(tally.counts().classes)
    return drawn, Sample(classes.astype(np.intp), class_sizes, weights, whole, numbers, categories)


def with_blocks(engine: Engine, sample: Sample, drawn: Source, hold_out: HoldOut) -> Sample:
    """The sample, to be held out by period or by group."""
    keys = hold_out.keys(engine, drawn)
    found = dict(zip(keys, _fetch(engine, drawn, list(keys.values())), strict=True))
    if (groups := found.get("group")) is not None:
        groups = np.where(groups == "", -1, np.unique(groups, return_inverse=True)[1])
        if hold_out.new_share == 1:  # no row to score has a value that training knows
            features = (*sample.numbers, *sample.categories)
            sample = sample.ignoring([f for f in features if f.column == hold_out.group])
    return in_blocks(sample, found.get("time"), groups, hold_out.new_share)


def _drawn_shares(rows: CountedRows, features: Sequence[Feature]) -> Array:
    """The share of each class's rows to draw. It is higher for rare classes."""
    engine, classes = rows.engine, rows.class_count
    texts = [f.read(engine, rows.source) for f in features if f.gives == Kind.TEXT]
    length = engine.dialect.total([0, *(engine.macro("text_bytes", text) for text in texts)])
    query = engine.sql(
        "SELECT {0}, count(*), sum({1}) FROM {2} GROUP BY {0}", CLASS, length, rows.source
    )
    sizes, words = np.zeros(classes), 0.0
    for k, size, text_bytes in engine.rows(query):
        sizes[k] = size
        words += float(text_bytes) / 4
    most_words = min(constants.MOST_WORDS, constants.MOST_WORD_SCORES / classes)
    size = min(
        constants.MOST_ROWS,
        constants.MOST_SCORES / classes,
        constants.MOST_VALUES / len(features),
        most_words * sizes.sum() / (words + 1),
    )
    size = max(size, constants.FEWEST_ROWS, 2 * classes)
    rare = min(constants.RARE_CLASS_ROWS, size / classes / 2)
    shares: Array = np.minimum(np.maximum(size / sizes.sum(), rare / np.maximum(sizes, 1e-9)), 1)
    return shares


def _fetch(engine: Engine, drawn: Source, values: Sequence[Sql]) -> list[Array]:
    arrays = []
    for chunk in chunks(values, _COLUMNS_AT_ONCE):
        named = [engine.sql("{} AS {}", value, Name(f"v{j}")) for j, value in enumerate(chunk)]
        query = engine.sql("SELECT {}, {} FROM {}", _DRAW, named, drawn)
        draws, *columns = engine.arrays(query, 1 + len(chunk))
        order = np.empty(len(draws), np.intp)  # they run from 1, so they need no sorting
        order[draws - 1] = np.arange(len(draws))
        arrays += [column.take(order) for column in columns]
    return arrays


def fetch_categories(
    tally: Tally, places: Sequence[int], drawn: Source, is_whole: bool
) -> dict[Feature, Category]:
    """Those of some counted terms, in the drawn rows."""
    engine, whole = tally.rows.engine, tally.counts()
    if not (features := {i: tally.terms[i].features[0] for i in places}):
        return {}
    read = {i: feature.read(engine, drawn) for i, feature in features.items()}
    texts = [engine.sql("coalesce({}, '')", engine.macro("as_text", v)) for v in read.values()]
    values = dict(zip(places, _fetch(engine, drawn, texts), strict=True))
    query = engine.render(
        "training/sample_values",
        spellings=tally.spellings,
        counts=whole.values,
        terms=list(places),
        drawn=None if is_whole else count_values(engine, drawn, read),
    )
    found = defaultdict(list)
    for i, *counted in engine.rows(query):
        found[i].append(counted)
    categories = {}
    for i, feature in features.items():
        spellings, shown, labels, amounts = zip(*found[i], strict=True)
        known = {value: code for code, value in enumerate(sorted(set(shown)))}
        codes = [known[value] for value in shown]
        counts = np.zeros((len(whole.classes), len(known) + 1))
        counts[labels, codes] = amounts
        counts[:, -1] = np.maximum(whole.classes - counts.sum(axis=1), 0)
        code_of = dict(zip(spellings, codes, strict=True))
        own = np.fromiter(map(code_of.__getitem__, values[i].tolist()), np.intp)
        categories[feature] = Category(list(known), own, counts)
    return categories
