import re

import pytest

import runnerup
from runnerup.agents import TextAgent
from runnerup.agents.text import move_named_in
from runnerup.benchmarks import load_results, run_benchmark

GAME = runnerup.make_game("why_first", preset="tiny2")
MOVES = ["-1 on 0", "+1 on 0", "+2 on leo", "bid 1", "bid 10"]


def last_move(prompt):
    return f"Hmm. I choose **{prompt.splitlines()[-2].split('; ')[-1].upper()}**."


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("+2  on LEO", "+2 on leo"),
        ("I would not play +1 on 0, so: `\N{MINUS SIGN}1 on 0`.", "-1 on 0"),
        ("bid 10!", "bid 10"),
        ("bid 1.", "bid 1"),
        ("bid 100, or bid 1.5", None),
        ("; ".join(MOVES), None),
        ("", None),
    ],
)
def test_a_move_is_read_from_a_free_reply(reply, move):
    assert move_named_in(reply, MOVES) == move


@pytest.mark.parametrize("name", runnerup.games())
def test_it_plays_what_the_reply_names_in_every_game(name):
    game = runnerup.make_game(name, **{"reroll": True} if name == "first_to_reverse" else {})
    view, calls = game.new_batch(3, seed=0).view(0), []
    batched = TextAgent(
        game, lambda prompts: calls.append(prompts) or [*map(last_move, prompts)], batched=True
    )
    highest = view.masks.cumsum(axis=1).argmax(axis=1).tolist()
    assert TextAgent(game, last_move).act(view).tolist() == batched.act(view).tolist() == highest
    ((prompt, *_),) = calls
    assert game.rules_text() in prompt
    assert view.text(0) in prompt


def test_it_asks_again_once_then_plays_at_random_and_the_results_say_how_often(tmp_path):
    def stubborn(prompt):
        return last_move(prompt) if "last answer" in prompt and "round 1" in prompt else "no"

    def played(**more):
        return run_benchmark(GAME, [TextAgent(GAME, stubborn)], deals=5, **more)

    assert played(out=tmp_path) == played()
    timing = load_results(tmp_path).timing[0]
    assert (timing.asked, timing.asked_again, timing.played_at_random) == (20, 20, 10)
    assert re.search(r"20 \| 100.0% \| 50.0%", (tmp_path / "tables/replies.md").read_text())


def test_why_firsts_text_tells_apart_all_that_its_observation_does():
    game = runnerup.make_game("why_first", preset="tiny2", stages=2)
    batch, observations = game.new_batch(150, seed=0), {}
    for _ in range(6):
        view = batch.view(1)
        for row, seen in enumerate(view.observations):
            assert observations.setdefault(view.text(row), seen.tobytes()) == seen.tobytes()
        batch.step(batch.random_actions())
    assert len(observations) < 6 * 150
