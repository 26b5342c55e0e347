"""The pages on measuring and on labels run, and show what they say."""

import csv
import re
import shlex
import shutil

import pytest
from support import DATA, ROOT, cli, cli_json


@pytest.fixture
def run_page(folder):
    shutil.copytree(DATA, folder / "data")

    def run(page):
        text, printed = (ROOT / page).read_text("utf-8"), []
        script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", text))
        for command in re.split(r"(?m)^bayesdb ", script)[1:]:
            command, _, code = command.partition(" || test $? = ")
            printed.append(cli(*shlex.split(command), code=int(code or 0)).output)
        return "".join(printed)

    return run


def test_measuring(run_page, folder):
    printed = run_page("docs/measuring.md")
    for words in (
        "The model is far better than guessing",
        "\nTorgersen ",
        "70 of 86 rows have an outcome in found.csv",
        "Passed: recall:Chinstrap is",
        "Failed: log_loss is",
        "scores is right more often than fewer: accuracy +",
        "score is read as the probability of Gentoo",
    ):
        assert words in printed
    assert "<h2>By island</h2>" in (folder / "report.html").read_text("utf-8")

    result = cli_json("evaluate", "--by", "sex", "--fail-under", "rows=87", code=3)
    assert result["gates"] == [{"metric": "rows", "limit": 87, "value": 86, "passed": False}]
    assert sum(own["rows"] for own in result["segments"]) == 86
    assert result["drift"][0]["column"] == "sex"  # most of these penguins are male
    [contrast] = cli_json("compare", "scores", "fewer")["contrasts"]
    assert (contrast["finding"], contrast["decided_by"]) == ("worse", "accuracy")


def test_labels(run_page, folder):
    run_page("docs/labels.md")
    suspects = csv.DictReader((folder / "suspects.csv").read_text().splitlines())
    assert {row["bird"] for row in suspects} >= {"10", "120", "230"}
    assert (folder / "to_label.xlsx").stat().st_size
