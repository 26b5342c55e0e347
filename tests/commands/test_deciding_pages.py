"""The manual's pages on decisions run, and what `classify` says of a decision."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import DATA, ROOT, cli, cli_json


def run_page(page, monkeypatch):
    """Runs its shell commands in this process, and returns what they print."""
    script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / page).read_text("utf-8")))
    printed = []
    for code, line in re.findall(r"(?ms)^python - <<'END'\n(.*?)^END$|^([^\n]+)", script):
        words = shlex.split(line)
        if code:
            exec(code, {})
        elif words[0] == "export":
            monkeypatch.setenv(*words[1].split("="))
        else:
            program, *words = words
            words, target = (words[:-2], words[-1]) if ">" in words else (words, None)
            assert program in ("printf", "bayesdb")
            text = words[0].replace(r"\n", "\n") if program == "printf" else cli(*words).stdout
            Path(target).write_text(text) if target else printed.append(text)
    return "".join(printed)


def test_the_page_on_decisions_runs(folder, monkeypatch):
    shutil.copytree(DATA, folder / "data")
    printed = run_page("docs/decisions.md", monkeypatch)
    assert 'Expect 20 of the 20 chosen rows to be "Gentoo"' in printed
    assert "To be right 95% of the time, rows under a confidence of" in printed
    assert "These results were to be right 95% of the time." in printed
    assert "against" in (folder / "sexing.sql").read_text()
    assert (folder / "list.xlsx").stat().st_size


def test_the_page_on_rare_events_runs(folder, monkeypatch):
    run_page("docs/rare-events.md", monkeypatch)
    review = pd.read_csv(folder / "review.csv")
    chosen = review[review.chosen]
    assert (review.fraud == "yes").mean() == pytest.approx(0.01, abs=0.002)
    assert (chosen.fraud == "yes").mean() > 0.1
    assert chosen.reason_1.str.contains("% are yes, against").all()
    count = "SELECT count(*) AS n FROM {} WHERE predicted = 'yes'"
    assert cli_json("query", count.format("by_cost")) == cli_json(
        "query", count.format("by_threshold")
    )


def test_a_broken_promise_is_called_one(folder):
    rows = pd.DataFrame({"x": ["p", "q"] * 100, "label": ["a", "b"] * 100})
    rows.to_csv("train.csv", index=False)
    rows.assign(label=["a", "b", "a", "a"] * 50).to_csv("changed.csv", index=False)
    trained = cli("train", "--table", "train.csv", "--precision", 0.9).stdout
    assert "To be right 90% of the time, no row need stay undecided." in trained
    assert "the promise held" in cli("classify", "--table", "train.csv", "--model", "latest").stdout
    printed = cli("classify", "--table", "changed.csv", "--model", "latest").stdout
    assert "with 75.0% right: the promise was broken" in printed


def test_of_many_classes_the_commonest_and_the_undecided_are_counted(folder):
    rows = pd.DataFrame({"x": [f"v{i}" for i in range(40)] * 2})
    rows.assign(label=rows.x.str.upper()).to_csv("train.csv", index=False)
    pd.DataFrame({"x": ["v7", "v7", "v8", "new"]}).to_csv("new.csv", index=False)
    options = ("--train", "train.csv", "--categorical", "x", "--alpha", 0.001)
    printed = cli("classify", "--table", "new.csv", *options, "--min-confidence", 0.5).stdout
    lines = printed.split("The 15 classes predicted most, of 40")[1].splitlines()
    assert (lines[2].split()[:2], lines[17].split()[:2]) == (["V7", "2"], ["(undecided)", "1"])
