import csv
import dataclasses
import json
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

import runnerup
from runnerup.benchmarks import Curve, load_results, rate_agents, run_benchmark, write_report
from runnerup.benchmarks.report import figures
from runnerup.benchmarks.report.blocks import HeatMap, Table
from runnerup.benchmarks.report.sections import sections_of
from runnerup.benchmarks.report.text_tables import as_latex, as_markdown
from runnerup.cli import main

GAME = runnerup.make_game("why_first", stages=1)
NAMES = ["=1+1 <script>alert(1)</script>", "_a_ $x^$ & *b* | 50% #1", "[c](http://d) \\e é"]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.sources = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def named(name):
    def make(game):
        return runnerup.make_agent("random", game)

    make.__name__ = name
    return make


@pytest.fixture(scope="module")
def results():
    played = run_benchmark(GAME, [*map(named, NAMES)], deals=32, cross_play=True)
    chances = np.array([[5, 1, 9], [9, 5, 1], [1, 9, 5]]) / 10
    ratings = rate_agents(NAMES, np.tile(chances, (99, 1, 1)), 2)
    return dataclasses.replace(
        played,
        cross_play=dataclasses.replace(played.cross_play, ratings=ratings),
        curves=[Curve(name, "win share", [1, 2], [0.2, 0.3]) for name in NAMES],
    )


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    return write_report(results, tmp_path_factory.mktemp("report")).parent


def test_the_page_is_self_contained_and_names_stay_text(folder):
    page = Page((folder / "report.html").read_text("utf-8"))
    assert "script" not in page.tags
    assert set(NAMES) <= set(page.texts)
    assert [source[:26] for source in page.sources] == ["data:image/svg+xml;base64,"] * 4


def test_the_page_says_where_there_is_a_cycle(folder):
    first, second, third = NAMES
    words = f"form a cycle: {first} beats {third}, which beats {second}, which beats {first}."
    assert any(words in text for text in Page((folder / "report.html").read_text("utf-8")).texts)


@pytest.mark.parametrize("figure", ["agents", "ratings", "learning", "cross-play"])
def test_figures_are_svg_and_pdf_and_names_stay_text(folder, figure):
    texts = set(ElementTree.parse(folder / "figures" / f"{figure}.svg").getroot().itertext())
    assert set(NAMES[1:]) <= texts
    pdf = (folder / "figures" / f"{figure}.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/Type3" not in pdf


def test_the_spreadsheet_has_the_numbers_and_no_formula(folder, results):
    with (folder / "results.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["agent"] for row in rows} == {f"'{NAMES[0]}", *NAMES[1:]}
    wanted = {"agent": NAMES[1], "against": NAMES[2], "seat": "3", "measure": "win_share"}
    (row,) = (row for row in rows if wanted.items() <= row.items())
    share = results.cross_play.table[NAMES[1]][NAMES[2]].by_seat[3].win_share
    assert tuple(float(row[key]) for key in ("value", "low", "high")) == dataclasses.astuple(share)


def test_markdown_names_stay_text(folder):
    text = (folder / "tables" / "cross-play.md").read_text("utf-8")
    page = Page(MarkdownIt().enable(["table", "strikethrough"]).render(text))
    assert page.tags == {"table", "thead", "tbody", "tr", "th", "td"}
    assert set(NAMES) <= set(page.texts)


def test_latex_names_stay_text():
    rows = [["[a]_b $5% & #{c}", "-0.5"], ["\\x ~^ <|> --", "1"]]
    assert as_latex(Table("t", "", ["agent", "95%"], rows)).splitlines()[2:6] == [
        r"agent & 95\% \\",
        r"\midrule",
        r"{[}a]\_b \$5\% \& \#\{c\} & $-$0.5 \\",
        r"\textbackslash{}x \textasciitilde{}\textasciicircum{} "
        r"\textless{}\textbar{}\textgreater{} -{}- & 1 \\",
    ]


def test_line_breaks_and_terminal_escapes_are_spelt_out():
    assert as_markdown(Table("t", "", ["agent"], [["a\nb\x1b"]])).endswith("| a\\\\nb\\\\x1b |\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_results_open_as_people_save_them(encoding, capsys):
    results = run_benchmark(GAME, ["heuristic"], deals=5, out="out", report=False)
    text = Path("out/results.json").read_text().replace('"why_first"', '"Why First?"')
    Path("mes résultats.json").write_text(text, encoding, newline="\r\n")
    assert load_results("mes résultats.json") == results
    if encoding == "utf-16":
        main(["report", "mes résultats.json", "--out", "again"])
        assert re.search(r"heuristic +1 +0\.\d+", capsys.readouterr().out)
        assert Path("again/report.html").is_file()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 4}, "format version is 4, and this runnerup reads 1 to 3"),
        ({"dealz": 5}, "did you mean 'deals'"),
        ({"deals": "many"}, "results.deals must be an integer"),
        ({"agents": [{"name": "x"}]}, r"results.agents\[0\] lacks the key 'seats'"),
        ({"game_version": -1}, "game_version must be an integer"),
        ({"seed": float("nan")}, "NaN is not a finite number"),
        ({"curves": json.loads("[" * 40 + "]" * 40)}, "nesting limit of 32"),
    ],
)
def test_damaged_results_are_refused_by_name(change, message):
    run_benchmark(GAME, ["random"], deals=1, out="out", report=False)
    file = Path("out/results.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(ValueError, match=f"results.json can't be read as results: .*{message}"):
        load_results("out")


@pytest.mark.browser
@pytest.mark.parametrize("width", [1280, 390])
def test_the_page_in_a_browser(folder, width):
    from playwright.sync_api import expect, sync_playwright

    address, requests = (folder / "report.html").as_uri(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        assert (
            page.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 4
        )
        assert page.evaluate("document.documentElement.scrollWidth") == width
        for name in NAMES:
            expect(page.get_by_text(name, exact=True).first).to_be_visible()
        folded = page.locator("details table").first
        expect(folded).to_be_hidden()
        page.locator("summary").first.click()
        expect(folded).to_be_visible()
    assert {url for url in requests if not url.startswith("data:")} == {address}


def test_returns_are_shown_only_where_they_are_another_figure():
    def headers(name):
        results = run_benchmark(
            runnerup.make_game(name), ["random", "heuristic"], deals=2, cross_play=True
        )
        tables = [each for each in sections_of(results)[0].blocks if isinstance(each, Table)]
        return " ".join(" ".join([table.title, *table.headers]) for table in tables).lower()

    assert "return" not in headers("why_first")
    assert "mean return of one agent against" in headers("pod_racing")


def test_a_heat_maps_colour_is_as_deep_on_either_side_of_chance():
    figure = Figure()
    figures._heat_map(figure, HeatMap("", "", {"a": {"a": 0.16, "b": 0.44}}, 0.25))
    scale = figure.axes[0].collections[0].norm
    assert (scale(0.25), scale(0.34) - 0.5) == pytest.approx((0.5, 0.5 - scale(0.16)))
