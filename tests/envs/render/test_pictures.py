import itertools
import runpy
import shutil

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect, sync_playwright

import runnerup
from runnerup.cli import main
from runnerup.envs.core.display.style import SEAT_COLOURS, channels
from runnerup.envs.render.scene import scene_of
from tests.seeing import first_steps, random_record
from tests.support import TESTS

UNRULY_NAMES = ["</script><b>x", "\x1b[2J[bold]\n", "", "Zoë 😀\ud800"]

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
COLOUR_BLINDNESS = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = first_steps(random_record(runnerup.make_game("why_first")), 5)
    record.players = UNRULY_NAMES
    record.save("game.json")
    return record


def least_distance(colours, blindness):
    linear = (np.array([list(channels(colour)) for colour in colours]) / 255) ** 2.2
    seen = 255 * (linear @ np.transpose(blindness)).clip(0, 1) ** (1 / 2.2)
    return min(np.linalg.norm(one - other) for one, other in itertools.combinations(seen, 2))


@pytest.mark.parametrize("blindness", COLOUR_BLINDNESS.values(), ids=COLOUR_BLINDNESS)
def test_colour_blind_readers_can_tell_the_seats_apart(blindness):
    assert least_distance(SEAT_COLOURS, blindness) > 30


def test_names_stay_text(record):
    text = runnerup.render_text(record)
    assert "0 </script><b>x" in text
    assert "[2J[bold]\\n" in text
    assert "3 Zoë 😀\\ud800" in text
    assert all(line.isprintable() for line in text.split("\n"))


def test_a_gif_has_each_step_as_the_seat_saw_it(record):
    main(["replay", "game.json", "--gif", "new/game.gif", "--seat", "2", "--delay", "0.5"])
    with PIL.Image.open("new/game.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (6, 500)
        gif.seek(3)
        frame = np.array(gif.convert("RGB"), int)
    errors = {
        (seat, step): np.abs(frame - runnerup.render_image(record, seat, step)).max()
        for seat, step in [(2, 3), (None, 3), (2, 2)]
    }
    assert errors[2, 3] < 40 < min(errors[None, 3], errors[2, 2])


def test_bad_input(record):
    for arguments, cause in [
        (["why_first"], "only a state or a record"),
        ([record, 4], "seat must be an integer from 0 to 3"),
        ([record, 0, 6], "step must be an integer from 0 to 5"),
        ([record.state(), 0, 0], "step goes with a record"),
    ]:
        with pytest.raises(ValueError, match=cause):
            runnerup.render_text(*arguments)


def test_one_command_draws_the_docs_pictures_which_stay_small(tmp_path):
    folder = TESTS.parent / "docs" / "pictures"
    runpy.run_path(folder / "regenerate.py")["regenerate"](tmp_path)
    sizes = {
        path.name: path.stat().st_size
        for path in folder.iterdir()
        if path.suffix in (".gif", ".png", ".svg")
    }
    assert {path.name for path in tmp_path.iterdir()} == set(sizes)
    assert sum(sizes.values()) < 3_000_000


@pytest.mark.browser
def test_the_viewer_in_a_browser(record, tmp_path):
    adviser = f"{UNRULY_NAMES[0]}=search-16@selfplay"
    main(["replay", "game.json", "--html", "game.html", "--delay", "0.05", "--adviser", adviser])
    address, requests, errors = (tmp_path / "game.html").as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        pictures = {}

        def assert_at(step):
            expect(page.locator("#counter")).to_have_text(f"Step {step} of 5")
            expect(page.locator("#slider")).to_have_value(str(step))
            expect(page.locator("#picture")).to_have_js_property("naturalWidth", 960)
            expect(page.locator("li")).to_have_text(scene_of(record, step=step).events())
            source = page.locator("#picture").get_attribute("src")
            assert pictures.setdefault(source, step) == step

        for key, step in [("ArrowLeft", 0), ("ArrowRight", 1), ("End", 5), ("ArrowLeft", 4)]:
            page.keyboard.press(key)
            assert_at(step)
        page.locator("#slider").fill("2")
        assert_at(2)
        page.locator("#slider").press("ArrowRight")  # One step, though the slider has the focus.
        assert_at(3)
        page.get_by_label("Previous step").click()
        assert_at(2)
        expect(page.locator("caption")).to_contain_text([f"{UNRULY_NAMES[0]} expects 0."] * 4)
        expect(page.locator("polyline")).to_have_count(4)
        page.locator("#values").click(position={"x": 48, "y": 80})
        assert_at(0)
        page.keyboard.press(" ")
        assert_at(5)
        assert page.locator("b").count() == 0
        assert UNRULY_NAMES[0] in page.title()
    assert ({url for url in requests if not url.startswith("data:")}, errors) == ({address}, [])
