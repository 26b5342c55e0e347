"""What each term adds to each row's scores, and the strongest of those as reasons."""

from collections.abc import Iterator, Mapping, Sequence

from bayesdb.engines.sql import Name, Sql
from bayesdb.model.cells import MOST_CELLS
from bayesdb.model.terms import CategoryTerm, CellTerm, WordTerm
from bayesdb.model.tokens import UNSPACED
from bayesdb.model.wording import cell_phrases, describe_key, key_frame
from bayesdb.scoring.addends import Addend, pick, sums_query
from bayesdb.scoring.curves import curves_addend
from bayesdb.scoring.table_scores import TableScores

ZERO_COUNT = -1000
"""Under --alpha 0, what stands for the ln 0 of a value that a class never had."""


class Contributions:
    def __init__(self, scores: TableScores) -> None:
        self._scores, self._engine, self._model = scores, scores.engine, scores.weights.model
        self._line = scores.line()

    def queries(self, stems: bool = True) -> Iterator[Sql]:
        """Each gives (line, term, value, number, channels...); `wording` says what they mean."""
        engine, scores = self._engine, self._scores
        no_text, no_number = engine.phrase("as_text", None), engine.phrase("as_double", None)
        for i, addend in scores.categories().items():
            yield self._of_addend(i, addend, Name("shown", addend.joins[0].alias.text), no_number)
        for number in scores.numbers():
            addend = curves_addend(engine, [number])
            yield self._of_addend(number.term, addend, no_text, next(iter(addend.steps[0])))
        for i, addend in scores.joints().items():
            yield self._of_addend(i, addend, no_text, no_number)
        stemmed = [i for i, term in self._model.terms_of(WordTerm).items() if term.stem]
        for keyed in scores.keyed:
            if stems or keyed.term not in stemmed:
                yield engine.render(
                    "scoring/key_contributions",
                    keys=keyed.keys(scores.source, {"line": self._line}),
                    weights=keyed.weights,
                    term=keyed.term,
                    scaled=keyed.scaled,
                    channels=scores.weights.channels,
                    most_cells=MOST_CELLS,
                )

    def amounts(self) -> dict[int, Sql]:
        """For each class, what a row of `parts` adds to its score."""
        weights = self._scores.weights
        pattern = "(parts.w{0} + parts.z{0} * {1})" if weights.counts_zeros else "parts.w{0}"
        return {k: self._engine.sql(pattern, k, ZERO_COUNT) for k in weights.classes}

    def wording(self) -> tuple[Sql, Sql]:
        """A row of `parts` in the user's terms, and the joins that this needs."""
        engine, terms = self._engine, self._model.terms
        cells = [
            (float(i * MOST_CELLS + cell), i, phrase)
            for i, term in self._model.weighed(CellTerm).items()
            for cell, phrase in enumerate(cell_phrases(term))
        ]
        values = [
            (value, i, describe_key(term, value))
            for i, term in self._model.weighed(CategoryTerm).items()
            for value in ("", *map(str, range(1, 13) if term.attribute.part else ()))
        ]
        joins = engine.render(
            "scoring/phrasebook",
            frames=engine.literal_rows(
                ["term", "opening", "closing"], [(i, *key_frame(t)) for i, t in enumerate(terms)]
            ),
            cells=engine.literal_rows(["number", "term", "phrase"], cells or [(0.0, -1, "")]),
            values=engine.literal_rows(["value", "term", "phrase"], values or [("", -1, "")]),
        )
        wording = engine.render(
            "scoring/wording",
            spaced=engine.phrase("replace_all", Sql("parts.value"), f"[{UNSPACED} ]", ""),
            number=engine.phrase("as_text", Sql("parts.number")),
        )
        return wording, joins

    def strongest(self, decided: Sql, count: int) -> Name | None:
        """The table of sql/scoring/reasons.sql. `decided` has (line, toward, against)."""
        engine, amounts = self._engine, self.amounts()
        table = engine.scratch("decided", decided)
        margins = [
            engine.render(
                "scoring/reason_margins",
                contributions=query,
                decided=table,
                toward=pick(engine, Sql("decided.toward"), amounts),
                against=pick(engine, Sql("decided.against"), amounts),
            )
            for query in self.queries(stems=False)
        ]
        if not margins:
            return None
        wording, phrasebook = self.wording()
        query = engine.render(
            "scoring/reasons",
            margins=engine.union(margins),
            count=count,
            wording=wording,
            phrasebook=phrasebook,
        )
        return engine.scratch("reasons", query)

    def _of_addend(self, i: int, addend: Addend, value: object, number: object) -> Sql:
        engine, channels = self._engine, self._scores.weights.channels
        line = Name("bayesdb_sum_line")
        shown: Mapping[Name, object] = {
            Name("line"): line,
            Name("value"): value,
            Name("number"): number,
        }
        addends: Sequence[Addend] = [addend, Addend({}, steps=[{line: self._line}])]
        sums = sums_query(engine, self._scores.source, [], addends, channels, shown)
        renamed = [engine.sql("{} AS {}", Name(f"bayesdb_{c}"), Name(c)) for c in channels]
        query = "SELECT line, {} AS term, value, number, {} FROM ({}) AS sums"
        return engine.sql(query, i, renamed, sums)
