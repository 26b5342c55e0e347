"""Titles, headings and options in the label files of `evaluate`."""

import pytest
from support import cli, cli_json

TRUTHS, GUESSES = "ham\nspam\nham\nham\n" * 5, "ham\nham\nham\nspam\n" * 5
MATRIX = [[10, 5], [5, 0]]


def named(labels, pattern):
    return "".join(pattern.format(k, label) for k, label in enumerate(labels.split()))


def arguments(folder, actual, predicted):
    (folder / "a.txt").write_text(actual)
    (folder / "p.txt").write_text(predicted)
    return "evaluate", "--actual", "a.txt", "--predicted", "p.txt"


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        (f"Mail of March 2024\n{TRUTHS}", GUESSES),
        (f"Mail of March\n\nlabel\n{TRUTHS}", f"Exported on Monday,,\n,,\npredicted\n{GUESSES}"),
        (f"Our labels\n{TRUTHS}", f"Their guesses\n{GUESSES}"),
        (f"kind\n{TRUTHS}", f"guess\n{GUESSES}"),
        ("Mail of March,\nid,label\n" + named(TRUTHS, "{},{}\n"), named(GUESSES, "{} {}\n")),
        ("Mail of March\n" + named(TRUTHS, "{}\t{}\n"), "id label\n" + named(GUESSES, "{} {}\n")),
        ("mail;kind\n" + named(TRUTHS, "m{};{}\n"), named(GUESSES, "{1},m{0}\n")),
    ],
)
def test_titles_and_headings_are_no_labels(folder, actual, predicted):
    result = cli_json(*arguments(folder, actual, predicted))
    assert (result["labels"], result["confusion_matrix"]) == (["ham", "spam"], MATRIX)
    assert "Passed over the top of" in result["notes"][0]


def test_a_rare_first_label_stays(folder):
    result = cli_json(*arguments(folder, f"first class\n{TRUTHS}", f"ham\n{GUESSES}"))
    assert (result["rows"], result["notes"]) == (21, [])
    both = arguments(folder, f"eggs\n{TRUTHS}", f"eggs\n{GUESSES}")
    assert cli_json(*both, "--no-header")["rows"] == 21
    assert cli_json(*both, "--no-header", "--skip", 2)["rows"] == 19


def test_a_title_over_few_labels_is_named(folder):
    refusal = cli(*arguments(folder, "Mail of March\nham\nspam", "ham\nham"), code=1).stderr
    assert 'remove the line "Mail of March" if it is a title' in refusal


def test_names_that_repeat_under_a_heading_are_refused(folder):
    lines = "id,label\n" + "1,ham\n2,spam\n" * 3
    assert "twice" in cli(*arguments(folder, lines, lines), code=1).stderr


def test_a_file_of_probabilities(folder):
    result = cli_json(*arguments(folder, "1\n0\n1\n0", "0.9\n0.6\n0.4\n0.1"))
    assert (result["roc_auc"], result["accuracy"]) == (0.75, 0.5)
