"""The docs' generated parts are current (`pytest --rewrite` renews them), and links lead on."""

import functools
import re

import pytest

import runnerup
from tests.docs import comparison_tables, game_tables, reference, result_tables, speed_tables
from tests.docs.pages import PAGES, ROOT

GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def results_page():
    own = ["standard", "selfplay", "responses", "ablation", "population", "knowledge"]
    return {part: getattr(result_tables, part)() for part in own}


PARTS = {
    "README.md": lambda: {
        "games": speed_tables.games(),
        "headline": result_tables.headline(),
        "comparison": speed_tables.comparison(),
    },
    "docs/adding-a-game.md": game_tables.kuhn_in_parts,
    "docs/reference.md": lambda: {"modules": reference.modules()},
    "docs/methods.md": lambda: {
        learner: reference.settings(learner) for learner in ("mmd", "rnad", "nfsp", "psro")
    },
    "docs/tutorial.md": lambda: {"learner": reference.example("own_learner.py")},
    "docs/training.md": lambda: {
        "settings": reference.settings(),
        **{learner: reference.settings(learner) for learner in ("ppo", "recurrent_ppo")},
    },
    "docs/speed.md": speed_tables.speed_page,
    "docs/results.md": lambda: results_page() | {"methods": comparison_tables.methods()},
    **{
        f"docs/games/{name}.md": functools.partial(game_tables.parts_of, name)
        for name in runnerup.games()
    },
}


@pytest.mark.parametrize("name", PARTS)
def test_a_pages_generated_parts_are_current(name, request):
    page, parts = ROOT / name, PARTS[name]()
    text = page.read_text("utf-8")
    assert {block[1] for block in GENERATED.findall(text)} == set(parts)
    current = GENERATED.sub(lambda block: block[1] + parts[block[2]] + block[3], text)
    if request.config.getoption("--rewrite"):
        page.write_text(current, "utf-8")
    assert page.read_text("utf-8") == current


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append((path, anchor))
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    paths = {page.relative_to(ROOT).as_posix() for page in PAGES} - {"README.md"}
    assert {path for path in paths if f"]({path})" not in readme} == set()
