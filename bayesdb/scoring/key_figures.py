"""What a row's key in each term adds to its margin, and how it bids to speak for its column.

The formulas are in sql/scoring/sharing.sql.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Name, Sql
from bayesdb.scoring.contributions import margin_of
from bayesdb.scoring.key_entries import LINE, RowKey, of
from bayesdb.scoring.planner import MOST_JOINS, Plan
from bayesdb.scoring.sums import pick
from bayesdb.terms.expressions import Join, Stage, merged, staged

TOWARD, AGAINST = Name("bayesdb_toward"), Name("bayesdb_against")
"""The staged class that a row's reasons argue for, and its rival."""

AT_ONCE = MOST_JOINS // 2  # terms, each of which is looked up for two classes

_LEAST_MARGIN = 0.3  # in log odds; a combination that adds less is not worth its longer sentence
_PLAIN_SHARE = 0.5  # real columns overlap, so each tells about half of what it does alone
_MANY_ROWS = 100_000  # from here on, joins for each term repay the time to plan them


@dataclass(frozen=True)
class KeyFigures:
    plan: Plan
    keys: Mapping[int, RowKey]
    decided: Name
    """The table of sql/scoring/decided.sql."""
    has_remainder: bool
    sides: Sequence[str]
    """`fact`, and perhaps `opposed`, which is the fact for the rival class."""

    def stages(self, terms: Sequence[int]) -> list[Stage]:
        """They give each row LINE, TOWARD, AGAINST, any remainder, and the terms' `_figures`."""
        if self.plan.planner.profile.rows >= _MANY_ROWS:
            return [*self._keyed(terms), *map(self._joined, chunks(terms, AT_ONCE))]
        return [*self._keyed(terms if self.sides[1:] else []), *self._listed(terms)]

    def _keyed(self, terms: Sequence[int]) -> list[Stage]:
        writer, classes = self.plan.planner.script, self.plan.planner.weights.classes
        values = {TOWARD: Sql("decided.toward"), AGAINST: Sql("decided.against")}
        if self.has_remainder:
            sums = {k: Name(f"w{k}", "decided") for k in classes}
            values[Name("bayesdb_remainder")] = margin_of(writer, sums, "decided")
        join = Join(self.decided, Name("decided"), writer.sql("decided.line = source.{}", LINE))
        sides = [Stage({LINE: self.plan.line}), Stage(values, [join])]
        return merged([sides, *(self.keys[i].stages for i in terms)])

    def _joined(self, terms: Sequence[int]) -> Stage:
        writer, values, joins = self.plan.planner.script, dict[Name, Sql](), []
        for i in terms:
            key, aliases = self.keys[i], (Name(f"own{i}"), Name(f"rival{i}"))
            entries = writer.sql("(SELECT * FROM {} WHERE term = {})", key.entries, i)
            for alias, side in zip(aliases, (TOWARD, AGAINST), strict=True):
                on = "{0}.value = source.{1} AND {0}.class = source.{2}"
                joins.append(Join(entries, alias, writer.sql(on, alias, key.name, side)))
            figures = self._figures(aliases, key.is_plain)
            values |= {of(figure, i): value for figure, value in figures.items()}
        return Stage(values, joins)

    def _listed(self, terms: Sequence[int]) -> Iterator[Stage]:
        writer, alike = self.plan.planner.script, defaultdict(list)
        aliases, alias = (Name("own"), Name("rival")), Name("figures")
        for i in terms:
            alike[self.keys[i].entries, self.keys[i].is_plain].append(i)
        for (entries, is_plain), own in alike.items():
            figures = self._figures(aliases, is_plain)
            for chunk in chunks(own, AT_ONCE):
                table = writer.subquery(
                    "scoring/listed_figures",
                    rows=staged(writer, self.plan.source, [], self._keyed(chunk)),
                    terms=chunk,
                    carried=[LINE, *self._keyed([])[1].values],
                    key=pick(writer, Sql("bayesdb_term"), {i: self.keys[i].name for i in chunk}),
                    figures=figures,
                    entries=entries,
                    sides=list(zip(aliases, (TOWARD, AGAINST), strict=True)),
                )
                names = [of(figure, i) for i in chunk for figure in figures]
                yield Stage(
                    {name: writer.sql("{}.{}", alias, name) for name in names},
                    [Join(table, alias, writer.sql("{}.line = source.{}", alias, LINE))],
                )

    def _figures(self, aliases: Sequence[Name], is_plain: bool) -> dict[str, Sql]:
        """What a key `adds`, its bid for each side, and how far it is `pointing`.

        The aliases are those of its entries for the row's class and for the rival.
        """
        formula = self.plan.planner.script.formulas("scoring/sharing")
        figures = {"adds": formula("margin", *aliases)}
        for side, (own, rival) in zip(self.sides, (aliases, aliases[::-1]), strict=False):
            margin, least = formula("margin", own, rival), _LEAST_MARGIN
            if is_plain:
                margin, least = formula("strength", margin, own, _PLAIN_SHARE), 0
            figures[f"{side}_bid"] = formula("bid", margin, Name("fact", own.text), least)
        if is_plain and self.has_remainder:
            figures["pointing"] = formula("pointing", *aliases)
        return figures
