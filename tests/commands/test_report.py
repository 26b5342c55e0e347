"""The report, in a real browser."""

import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from support import DATA, cli

import bayesdb

LABELS = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>', "{{ 7*7 }} $x$ 年"]
COLUMN = "</td><style>body{display:none}</style>"


def table(seed, shift=0):
    rng = np.random.default_rng(seed)
    k = rng.integers(0, 3, 400)
    values = np.array(LABELS)[(k + (rng.random(400) < 0.3)) % 3]
    return pd.DataFrame({COLUMN: values, "x": rng.normal(k + shift), "y": np.array(LABELS)[k]})


def page_for(db, folder, **options):
    db.classify(table(1, options.pop("shift", 0)), train=table(0), into="scored", **options)
    db.report(folder / "report.html")
    return (folder / "report.html").read_text("utf-8")


def test_in_chromium_it_shows_text_as_text_and_asks_for_nothing(db, folder):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium and not os.getenv("CI"):
        pytest.skip("needs Chromium")
    page_for(db, folder, min_confidence=0.6)
    events, url = [], (folder / "report.html").as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 360, "height": 700})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: events.append(what))
        page.on("request", lambda request: events.append(request.url))
        page.goto(url)
        text = page.inner_text("body")
        assert all(name in text for name in (*LABELS, COLUMN))
        assert page.locator("svg").count() == 5
        assert page.locator("script, img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert events == [url]


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_drift_is_named_only_when_there_is_some(db, folder, method):
    assert "No column has drifted" in page_for(db, folder, method=method)
    drifted = page_for(db, folder, method=method, shift=1.5).split("Changes since training")[1]
    assert drifted.split("</table>")[0].count("<tr>") == 1
    assert "<td>x</td>" in drifted


def test_results_without_a_model_or_a_label_still_get_a_page(folder):
    cli("load", DATA / "penguins")
    cli("cross-validate", "--folds", 2, "--into", "folds")
    cli("report")
    assert "by cross-validation" in (folder / "report.html").read_text("utf-8")
    cli("classify", "--table", "SELECT * EXCLUDE (species) FROM test", "--into", "new")
    cli("report", "--output", "new.html")
    assert "What was predicted" in (folder / "new.html").read_text("utf-8")
    with bayesdb.connect() as db:
        db.update("test")
    cli("report", "--table", "new")
    assert "258 rows of train" in (folder / "report.html").read_text("utf-8")
    cli("drop", "--model", "latest")
    cli("report", "--table", "new")
    assert "has gone since" in (folder / "report.html").read_text("utf-8")


def prospects(seed, count=1500):
    rng = np.random.default_rng(seed)
    buys = rng.random(count) < 0.08
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 120, count), "D")
    shops = rng.choice([LABELS[0], "town", "Ann's own"], count, p=[0.5, 0.498, 0.002])
    columns = {"id": range(count), "seen": days, "shop": shops, "x": rng.normal(2 * buys)}
    return pd.DataFrame(columns | {"y": np.where(buys, "buyer", "other")})


def cells(page, heading):
    table = page.split(f"<h2>{heading}</h2>")[1].split("</table>")[0]
    return [re.findall("<td[^>]*>(.*?)</td>", row) for row in table.split("<tr>")[2:]]


def test_a_rare_class_with_late_outcomes(db, folder):
    rows = prospects(1)
    db.classify(rows.drop(columns="y"), train=prospects(0), into="scored", ignore="id,seen")
    db.report(outcomes=rows[["id", "y"]], on="id")
    page = (folder / "report.html").read_text("utf-8")
    assert "The model ranks the rows" in page
    likeliest = [row[0] for row in db.query("SELECT id FROM scored ORDER BY p_buyer DESC LIMIT 75")]
    assert cells(page, "Working down the list")[2][:3] == [
        "5%",
        "75",
        str(sum(rows["y"][likeliest] == "buyer")),
    ]
    months = rows.groupby(rows["seen"].dt.strftime("%Y-%m"))["y"]
    expected = [[name, str(len(own)), str(sum(own == "buyer"))] for name, own in months]
    assert [row[:3] for row in cells(page, "Over time")] == expected
    assert len(cells(page, "By shop")) == 2
    assert "Left out, with under 30 rows each: 1 of 3." in page
    assert "<script" not in page
    assert "<b>other</b> taken for" in page and "<b>buyer</b> taken for" not in page


def test_many_classes_start_with_the_worst(db, folder):
    rows = [(f"v{k}", f"class{k}") for k in range(60)] * 6
    db.classify(
        pd.DataFrame([*rows, *[("v0", "class41")] * 9], columns=["x", "y"]),
        train=pd.DataFrame(rows, columns=["x", "y"]),
        into="scored",
        method="naive",
    )
    db.report(table="SELECT * FROM scored WHERE x <> 'v5'")
    page = (folder / "report.html").read_text("utf-8")
    assert [row[0] for row in cells(page, "Class by class, worst first")[:2]] == [
        "class41",
        "class0",
    ]
    assert "The other 50 classes" in page


def test_cross_validation_names_nobody(db, folder):
    rows = table(0).drop(columns=COLUMN)
    rows.insert(0, "who", [f"Person {n % 40}" for n in range(400)])
    rows.insert(0, "note", [f"Secret {n}" for n in range(400)])
    rows.insert(0, "ward", ["East", "West"] * 200)
    db.cross_validate(rows, group="who", ignore="note", folds=2, method="naive", into="held_out")
    for shown in ("held_out", "SELECT * FROM held_out WHERE predicted <> y LIMIT 15"):
        db.report(folder / "report.html", table=shown)
        page = (folder / "report.html").read_text("utf-8")
        assert re.search("ward: (East|West)", page)
        assert not re.search(r"Person \d|Secret \d", page)


@pytest.mark.parametrize("rare", [3, 8])
def test_a_page_on_rows_that_are_all_undecided(db, folder, rare):
    rows = pd.DataFrame([("abc"[n % 3], "yes" if n % rare == 0 else "no") for n in range(200)])
    rows = rows.set_axis(["c", "label"], axis=1)
    db.classify(rows, train=rows, into="scored", method="naive", min_confidence=1)
    db.report(folder / "report.html")
    page = (folder / "report.html").read_text("utf-8")
    assert "<b>0.0%</b>of rows decided" in page
    assert "None" not in page
    assert "<b>undefined" not in page
