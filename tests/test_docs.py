"""The docs' generated tables are current (`pytest --rewrite` renews them), and their code runs."""

import re

import pytest

import runnerup
from tests.support import TESTS

ROOT = TESTS.parent
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def layout_table(layout):
    return table(
        ["field", "entries", "shape", "range", "scale", "meaning"],
        [
            [
                f"`{name}`",
                f"{field.start}:{field.stop}",
                " x ".join(map(str, field.shape)),
                f"{field.low} to {field.high}",
                field.scale,
                field.meaning,
            ]
            for name, field in layout.items()
        ],
    )


def bytes_in_a_batch(game):
    batch = game.new_batch(1, seed=0)
    arrays = [batch._tables, batch._masks, batch.to_act, batch.observations, batch.final._rows]
    return sum(array.nbytes for array in arrays)


def sizes_table(game):
    variants = [runnerup.make_game(game.name, num_players=count) for count in game.player_counts]
    return table(
        ["players", "actions", "observation", "global state", "bytes a state", "bytes a batch row"],
        [
            [
                each.num_players,
                each.num_actions,
                each.observation_size,
                each.state_layout.size,
                each.new_state(0)._tables.nbytes,
                bytes_in_a_batch(each),
            ]
            for each in variants
        ],
    )


@pytest.mark.parametrize("name", runnerup.games())
def test_a_games_tables_are_current(name, request):
    game, page = runnerup.make_game(name), ROOT / "docs" / "games" / f"{name}.md"
    tables = {
        "sizes": sizes_table(game),
        "observation": layout_table(game.observation_layout),
        "state": layout_table(game.state_layout),
    }
    text = page.read_text()
    assert {block[1] for block in GENERATED.findall(text)} == set(tables)
    current = GENERATED.sub(lambda block: block[1] + tables[block[2]] + block[3], text)
    if request.config.getoption("--rewrite"):
        page.write_text(current)
    assert page.read_text() == current


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_code_runs_and_its_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(block, names)
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
