"""The exceptions that bayesdb raises. Each message gives the cause, then the fix.

Messages name options and commands as the command line does: --into, `bayesdb drop NAME`. `worded`
turns those into keywords and methods for a Python caller.
"""

import re
from collections.abc import Iterable
from contextvars import ContextVar
from itertools import islice
from keyword import iskeyword
from typing import Any

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)

SWITCHES = {
    "again",
    "allow_drift",
    "append",
    "case_sensitive",
    "documents",
    "drift",
    "header",
    "replace",
    "shuffle",
}
"""The keywords that are True or False."""

_QUOTED = r"""".*?"(?=[^"]*$|[^"]*[\s(=]")"""  # it ends where the next quote opens another value
_MENTION = re.compile(
    rf"(?s){_QUOTED}|`(?:bayesdb |(?=[a-z-]+ --))(?P<command>[^`]+)`"
    rf"|(?<![^\s(])--(?P<flag>[a-z]+(?:-[a-z]+)*)(?![\w-]|\.\w)"
    rf"(?: (?P<value>{_QUOTED}|\d+(?:\.\d+)?\b%?"
    r"|(?:auto|naive|words|dmy|mdy|bernoulli|complement)\b))?"
)

_LONGEST_PASSWORD = 2000  # a cloud's access token; the bound keeps the search linear
_ENCLOSED = (
    r"(?:(?P<quote>'++)(?:\\(?P=quote)|[^'])+(?P=quote))+|''(?!')"
    r'|(?:"[^\s"][^"]*")+'
    rf"|\{{(?:[^}}]|\}}\}}){{1,{_LONGEST_PASSWORD}}}\}}"
)
"""A value in quotes, which each SQL literal around it doubles, or in the braces of ODBC."""
_PASSWORD = re.compile(
    rf"(?i)(\w:/+[^\s:/]*:)[^\n@]{{0,{_LONGEST_PASSWORD}}}(?:@\S{{0,{_LONGEST_PASSWORD}}})?(?=@)"
    rf"|(\w:)[^\s/]\S{{0,{_LONGEST_PASSWORD}}}(?=@\w)"
    rf"|((?:passw(?:or)?d|pwd|token) *= *)(?:{_ENCLOSED}|[^\s&;\"]+)"
)
"""In a URL, in one that has lost its scheme or slashes, or as a connection's parameter."""


class BayesDBError(Exception):
    """The base of every expected failure."""

    def __init__(self, message: str) -> None:
        super().__init__(masked(message))

    def __str__(self) -> str:
        return worded(super().__str__())


class UsageError(BayesDBError, ValueError):
    """The options make no sense, whatever the data."""


class DataError(BayesDBError):
    """A file, table or model cannot be used as it is."""


class DatabaseError(BayesDBError):
    """The database could not be opened, or refused a statement."""


class GateError(BayesDBError):
    """Results were measured, and are worse than --fail-under allows."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def worded(message: str) -> str:
    """A message or note in the caller's terms. A value in quotes stays as it is."""
    return message if ON_COMMAND_LINE.get() else _MENTION.sub(_in_python, message)


def _in_python(mention: re.Match[str]) -> str:
    flag, value = mention["flag"], mention["value"]
    if flag == "db" and not value:
        return "`connect(db=...)`"
    if flag:
        is_text = value and (value.isalpha() or value.endswith("%"))
        return f"`{_keyword(flag, quoted(value) if is_text else value)}`"
    if not mention["command"]:
        return mention[0]
    command, *words = re.findall(r"(?:'[^']*'|\"'\"|\S)+", mention["command"])
    arguments: list[str] = []
    for word in words:
        if word.startswith("--"):
            arguments.append(_keyword(word[2:], "..."))
        elif word == "URL":
            arguments.append("url_or_engine")
        elif word.isdigit() and arguments and arguments[-1].endswith("=..."):
            arguments[-1] = arguments[-1].removesuffix("...") + word
        elif not arguments:  # as shlex.quote wrote it
            arguments.append(quoted(re.sub(r"\"(')\"|'", r"\1", word), 200))
    return f"`db.{command.replace('-', '_')}({', '.join(arguments)})`"


def _keyword(flag: str, value: str | None) -> str:
    name = flag.removeprefix("no-").replace("-", "_")
    if name in SWITCHES and value in (None, "..."):
        return f"{name}={not flag.startswith('no-')}"
    return name + "_" * iskeyword(name) + (f"={value}" if value else "")


def masked(text: str) -> str:
    """Text with *** for each password."""
    return _PASSWORD.sub(r"\1\2\3***", text)


def refuse_password(option: str, name: object) -> None:
    """For a name that would be stored, or become that of a file."""
    text = str(name)
    if masked(text) != text and ("/" in text or "=" in text):
        raise UsageError(
            f"{option} is {quoted(text)}, which holds a password. "
            f"Give {option} a plain name; a URL belongs to --db."
        )


def quoted(value: object, width: int = 60) -> str:
    """A user's name or value as messages show it."""
    text = masked(str(value)[: width + 2 * _LONGEST_PASSWORD])
    return f'"{text}"' if len(text) <= width else f'"{text[:width]}..."'


def listed(values: Iterable[object], most: int = 8) -> str:
    """The first few of a user's names or values, and how many more there are."""
    remaining = iter(values)
    shown = ", ".join(map(quoted, islice(remaining, most)))
    more = sum(1 for _ in remaining)
    return f"{shown} and {more:,} more" if more else shown


def missing_extra(feature: str, extra: str) -> UsageError:
    return UsageError(
        f"{feature} needs the extra `{extra}`. Install bayesdb again with it, "
        f'as in pip install "./bayesdb[{extra}]".'
    )
