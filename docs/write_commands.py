"""Prints docs/commands.md, from what each command's --help says."""

from typer.main import get_command
from typer.testing import CliRunner

from bayesdb.cli.commands import app
from bayesdb.cli.options import GROUPS
from bayesdb.options import flag_of

FLAGS = {key: [*map(flag_of, group)] for key, group in GROUPS.items()}
TITLES = {
    "results": "Result options",
    "deciding": "Deciding options",
    "training": "Training options",
    "reading": "Reading options",
    "session": "Options of every command",
}


def help_of(name: str) -> tuple[str, dict[str, str], str]:
    """The text before the options, each option's lines by its keyword, and the example."""
    text = CliRunner().invoke(app, [name, "--help"], prog_name="bayesdb", terminal_width=100).stdout
    start, rest = text.split("Options:\n")
    listed, example = rest.split("\n\n")
    entries = [f"  -{entry}" for entry in f"\n{listed}".split("\n  -")[1:]]
    keyed = {entry.split()[0]: entry for entry in entries}
    return start, keyed, example.rstrip()


def page() -> str:
    parts = ["# Commands\n\nThis page is made from `--help` by `make docs`."]
    for name in get_command(app).commands:
        start, options, example = help_of(name)
        shared = [key for key, group in FLAGS.items() if {*group} <= options.keys()]
        shared = [key for key in shared if key != "choosing"]  # a part of the deciding options
        own = [text for key, text in options.items() if not any(key in FLAGS[g] for g in shared)]
        body = "\n".join(own[:-1])  # the last is --help
        links = (f"[{TITLES[g].lower()}](#{TITLES[g].lower().replace(' ', '-')})" for g in shared)
        parts.append(
            f"## {name}\n\n```text\n{start}{body}\n\n{example}\n```\n\nAlso: {', '.join(links)}."
        )
    options = help_of("classify")[1]
    for key, title in TITLES.items():
        body = "\n".join(options[name] for name in FLAGS[key])
        parts.append(f"## {title}\n\n```text\n{body}\n```")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(page())
