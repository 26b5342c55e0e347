"""The weights of a term's keys under very many classes, most of which lack any one key.

A full look-up table would grow with keys times classes. Here a class has one base weight for the
keys that it lacks, and only the changes from that are listed, in blocks of classes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.terms.base import Estimate, Form
from bayesdb.terms.counts import Counts

MOST_DENSE_CLASSES = 100  # up to here, a full table is as quick, and of a bearable size
_WIDTH = 50  # classes in a block: narrower ones hold fewer zeros, and take more joins
_FORMS = (Form.LIKELIHOOD, Form.COMPLEMENT, Form.BERNOULLI, Form.CORRECTION)


def has_base(estimates: Sequence[Estimate]) -> bool:
    """Whether all keys that a class lacks weigh alike, as far as probabilities go."""
    return all(estimate.form in _FORMS for estimate in estimates)


@dataclass(frozen=True)
class SparseWeights:
    counts: Counts
    term: int
    blocks: Name
    """The table of sql/terms/sparse/blocks.sql."""
    bases: Mapping[int, float]
    """By class, in the order of the blocks."""
    absent: Mapping[int, float]
    """Under Bernoulli's model, each class's log probability of no key at all."""

    @classmethod
    def of(
        cls,
        engine: Engine,
        counts: Counts,
        classes: Sequence[int],
        term: int,
        estimates: Sequence[Estimate],
    ) -> Self:
        formula, rows = engine.formulas("terms/keyed/forms"), float(sum(counts.classes))

        def weight(count: object, excess: object) -> Sql:
            figures = count, Name("in_class"), Name("class_rows")
            return engine.dialect.total(
                engine.sql(
                    "{} * {}", e.weight, formula(e.form, *figures, e.alpha, e.m, excess, rows)
                )
                for e in estimates
            )

        listed = [(k, place, float(counts.classes[k])) for place, k in enumerate(classes)]
        own = {"counts": counts.values, "term": term, "unseen": weight(0.0, 0.0)}
        given = engine.literal_rows(["class", "place", "class_rows"], listed)
        table = engine.summary(
            "classes", engine.render("terms/sparse/classes", classes=given, **own)
        )
        seen = weight(Name("n"), Name("excess"))
        changes = engine.subquery("terms/sparse/changes", classes=table, seen=seen, **own)
        blocks = engine.render("terms/sparse/blocks", changes=changes, width=_WIDTH)
        bases = engine.pairs(engine.sql("SELECT class, base FROM {} ORDER BY place", table))
        absent = {}
        if estimates[0].form == Form.BERNOULLI:
            absent = engine.pairs(
                engine.render("terms/sparse/absent", classes=table, changes=changes)
            )
        return cls(counts, term, engine.summary("blocks", blocks), bases, absent)

    def sums(
        self,
        writer: Writer,
        keys: Callable[[Source, Mapping[str, Sql]], Sql],
        scaled: bool,
        source: Source,
        line: Sql,
    ) -> Sql:
        return writer.render(
            "terms/sparse/sums",
            keys=keys(source, {"line": line}),
            counts=self.counts.values,
            term=self.term,
            blocks=self.blocks,
            bases=self.bases,
            width=_WIDTH,
            scaled=scaled,
        )
