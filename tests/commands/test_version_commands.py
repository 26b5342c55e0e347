"""What the commands for versions print."""

import pytest
from support import DATA, cli, cli_json

QUERY = "SELECT * FROM train\n  WHERE age <> '\x1b[2Jsenior'"


@pytest.fixture
def shop(folder):
    cli("load", DATA)
    cli("train", "--model", "shop")
    cli("train", "--model", "shop", "--replace", "--table", QUERY)


def test_the_list_marks_the_live_version_and_keeps_a_query_on_its_line(shop):
    assert "`bayesdb promote shop@2` goes back" in cli("promote", "shop@1").stdout
    _, first, second = cli("list", "--model", "shop").stdout.splitlines()
    assert first.startswith("shop@1 (live)")
    assert second.endswith(r"14  SELECT * FROM train WHERE age <> '\x1b[2Jsenior'")
    listed = cli_json("list", "--model", "shop")
    assert (listed["live_version"], listed["versions"][1]["query"]) == (1, QUERY)


def test_forget_names_the_command_that_erases(shop):
    said = cli("forget", "--table", "SELECT * FROM train LIMIT 1").stdout
    assert cli(*said.split("`")[1].split()[1:]).stdout == "Dropped shop@1, shop@2.\n"


def test_a_copy_may_go_to_the_file_that_it_comes_from(shop):
    copied = cli_json("copy", "--model", "shop@1", "--to", "./bayes.duckdb", "--as", "old")
    assert (copied["source"], copied["model"], copied["version"]) == ("shop@1", "old", 1)
    said = cli("copy", "--model", "shop", "--to", "other.duckdb").stdout
    assert said == "Copied shop@2 to other.duckdb as shop@2. It is live.\n"
