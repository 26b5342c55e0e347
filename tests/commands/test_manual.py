"""The manual's examples run, and what it says of the layout holds."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import DATA, ROOT, cli

LAYERS = [
    *("cli", "", "api", "report", "explain", "metrics", "store", "scoring", "related"),
    *("training", "tuning"),
    *("model", "terms", "features", "files", "engines", "constants", "options", "errors"),
]


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)
    assert found
    return found


@pytest.fixture
def checkout(folder):
    shutil.copytree(DATA, folder / "data")


def run_page(page, count=None):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-ec", "".join(blocks(page, "sh")[:count])]
    run = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


def test_the_tutorial_runs(checkout, folder):
    run_page("docs/tutorial.md")
    assert all(
        (folder / name).stat().st_size for name in ("likely.xlsx", "report.html", "scores.sql")
    )


def test_the_first_commands_of_the_readme_run(checkout, folder):
    assert 'of the 40 chosen rows to be "no"' in run_page("README.md", 1)
    assert (folder / "call.xlsx").stat().st_size
    [reason] = re.findall(r"`(orders: [^`]+)`", (ROOT / "README.md").read_text("utf-8"))
    assert reason in cli("query", "SELECT reason_1, reason_2 FROM churn_now_predictions").stdout


def test_the_page_on_validation_runs(checkout):
    printed = run_page("docs/validation.md")
    assert "on the last 3 quarters of ordered_at" in printed
    assert "keep each customer_id whole" in printed
    assert "spend (in the label)" in printed


def test_the_python_examples_run(checkout, capsys):
    for code in blocks("docs/python.md", "python"):
        exec(code, {})
    assert all(float(line.split()[0]) > 0.95 for line in capsys.readouterr().out.splitlines())


def test_the_readme_shows_real_output_and_the_queries_run(checkout):
    cli("load")
    assert cli("classify", "--table", "test").stdout in blocks("README.md", "console")[0]
    for query in "".join(blocks("docs/tables.md", "sql")).split(";")[:-1]:
        assert len(cli("query", "--", query.strip()).stdout.splitlines()) > 1


def test_the_command_reference_is_current():
    script = [sys.executable, ROOT / "docs/write_commands.py"]
    assert subprocess.check_output(script, text=True) == (ROOT / "docs/commands.md").read_text(
        "utf-8"
    )


def test_the_list_of_commands_cuts_no_summary_off():
    assert "..." not in cli("--help").stdout.split("Commands:")[1]


def layer_of(parts):
    name = parts[0].removesuffix(".py") if parts else ""
    return LAYERS.index(name if name in LAYERS else "")


def test_each_place_imports_only_from_those_below_it():
    for path in (ROOT / "bayesdb").rglob("*.py"):
        own = layer_of(path.relative_to(ROOT / "bayesdb").parts) * (path.name != "__main__.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "bayesdb":
                place = node.module.split(".")[1:] or [node.names[0].name]
                assert layer_of(place) >= own, f"{path} imports {node.module}"
