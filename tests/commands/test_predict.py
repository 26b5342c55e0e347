"""Rows typed or piped into `predict`, and label files given to `evaluate`."""

import os
import pty
import subprocess

import pytest
from support import COMMAND, DATA, cli, cli_json


@pytest.fixture
def trained(folder):
    cli("train", "--table", DATA / "train.csv")


@pytest.mark.parametrize(
    "lines",
    [
        "youth high no fair\n\n  senior   low yes fair",
        "youth, high, no, fair\r\nSenior,low,?,fair\r\n",
        "youth,high,no,fair\r,,,\rsenior,low,yes,fair\r",
        "youth;high;no;fair;no\nsenior\tlow\tyes\tfair\tyes\n",
        "\ufeffStudent,age,id,credit_rating,income\nno,youth,1,fair,high\nyes,senior,2,fair,low\n",
        "\nage,income,student,credit_rating\nyouth,high,no,fair\nsenior,low,yes,fair\n",
        "Survey;;;\n\nage;income;student;credit_rating\nyouth;high;no;fair\nsenior;low;yes;fair",
    ],
)
def test_rows_in_any_usual_layout(trained, lines):
    assert cli("predict", input=lines).stdout == "no\nyes\n"


def test_a_header_below_a_line_like_a_row_is_refused(trained):
    lines = "Survey of our shop\nage income student credit_rating\nyouth high no fair\n"
    result = cli("predict", input=lines, code=1)
    assert (result.stdout, "Line 2 names the columns" in result.stderr) == ("", True)


def test_a_bad_line_in_a_pipe_stops_after_the_good_ones(trained):
    result = cli(
        "predict", input="youth high no fair\n" * 3 + "youth high\nsenior low yes fair\n", code=1
    )
    assert result.stdout == "no\n" * 3
    assert "Line 4: Got 2 values where the model needs 4. Give age, income" in result.stderr


def test_an_unseen_value_is_mentioned(trained):
    assert 'no age "yuoth"' in cli("predict", input="yuoth high no fair").stderr


def test_a_word_for_a_number_names_its_line(folder):
    rows = "Dream 40 18 190 3700 male 2008\nDream long 18 190 3700 male 2008\n"
    result = cli("predict", "--train", DATA / "penguins/train.csv", input=rows, code=1)
    assert result.stdout == "Adelie\n"
    assert 'Line 2: Column "bill_length_mm"' in result.stderr


def test_a_text_model_takes_whole_lines(folder):
    lines = 'Tokyo, Japan; "Tokyo\n\nChinese Chinese Chinese Tokyo Japan\n'
    answers = cli_json("predict", "--train", DATA / "china/train.csv", input=lines)
    assert [answer["predicted"] for answer in answers] == ["no", "yes", "yes"]
    assert answers[2]["confidence"] == pytest.approx(0.689759, abs=1e-6)


def test_on_a_terminal_the_loop_goes_on(trained):
    ours, theirs = pty.openpty()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "predict"], stdin=theirs, **pipes) as child:
        os.write(ours, b"youth\nyouth high no fair\n")
        assert child.stdout.readline() == "no\n"  # before the input has ended
        os.write(ours, b"\n")
        assert child.wait(60) == 0
        assert "Type age income student credit_rating" in child.stderr.read()
    os.close(ours)
    os.close(theirs)


def evaluate(folder, actual, predicted, **options):
    (folder / "a.txt").write_bytes(actual.encode())
    (folder / "p.txt").write_bytes(predicted.encode())
    arguments = ("evaluate", "--actual", "a.txt", "--predicted", "p.txt")
    return cli(*arguments, **options) if options else cli_json(*arguments)


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ("ham\nspam\nham\n", "ham\nham\nham"),
        ("\ufeffham\r\n\r\nspam\r\nham \r\n", "HAM\nham\nham\n\n"),
        ("label\nham\nspam\nham", '"predicted"\n"ham"\n"ham"\n"ham"'),
        ("1.txt ham\n2.txt spam\n3.txt ham", "2.txt\tham\n3.txt\tham\n1.txt\tham"),
        ("label,id,\nham,1,\n,,\nspam,2,\nham,3,\n", "1 ham\n2 ham\n3 ham"),
        ("id,label\n1,ham\n2,spam\n3,ham", "3;ham\n2;ham\n1;ham"),
    ],
)
def test_label_files(folder, actual, predicted):
    result = evaluate(folder, actual, predicted)
    assert (result["labels"], result["confusion_matrix"]) == (["ham", "spam"], [[2, 0], [1, 0]])
    assert not (folder / "bayes.duckdb").exists()


def test_labels_of_two_words_are_not_names(folder):
    lines = "very good\nnot good\nvery good\nnot good\n"
    assert evaluate(folder, lines, lines)["labels"] == ["not good", "very good"]


@pytest.mark.parametrize(
    ("actual", "predicted", "message"),
    [
        ("a\nb\na", "a\nb", '"a.txt" has 3 labels, but "p.txt" has 2'),
        ("1 a\n2 b\n3 a", "1 a\n2 b\n4 a", '"a.txt" names "3", which "p.txt" lacks'),
        ("1 a\n2 b\n3 a", "a\nb\na", "Write both the same way"),
        ("1 a\n2 b\n3 a\n4 a\n5 b\n5 a", "1 a", 'names "5" twice'),
        ("", "a", "is empty"),
    ],
)
def test_label_files_that_do_not_pair_up(folder, actual, predicted, message):
    assert message in evaluate(folder, actual, predicted, code=1).stderr
