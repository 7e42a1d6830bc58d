import re

import pytest

import runnerup
from runnerup.agents import TextAgent
from runnerup.benchmarks import load_results, run_benchmark

GAME = runnerup.make_game("why_first", preset="tiny2")


def last_move(prompt):
    moves = prompt.splitlines()[-2].removeprefix("Legal moves: ")
    return f"I could play {moves}.\n**Final answer: {moves.split('; ')[-1].upper()}**"


@pytest.mark.parametrize("name", runnerup.games())
def test_it_plays_what_the_reply_chose_in_every_game(name):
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

    with pytest.warns(UserWarning, match="plays a random move"):
        assert played(out=tmp_path) == played()
    timing = load_results(tmp_path).timing[0]
    assert (timing.asked, timing.asked_again, timing.played_at_random) == (20, 20, 10)
    assert re.search(r"20 \| 100.0% \| 50.0%", (tmp_path / "tables/replies.md").read_text())


def test_only_the_rows_with_no_legal_answer_are_asked_again(recwarn):
    view = runnerup.make_game("pod_racing").new_batch(3, seed=0).view(0)
    replies = [["bid 3? No.", "Final answer: bid 1", "bid 2. Final answer: bid 11"], ["bid 4"] * 2]
    agent = TextAgent(view.game, lambda prompts: replies.pop(0), batched=True)
    assert agent.act(view).tolist() == [4, 1, 4]
    assert agent.reply_counts == (3, 2, 0)
    assert not recwarn


@pytest.mark.filterwarnings("ignore:A TextAgent")
def test_a_model_that_echoes_either_prompt_has_chosen_nothing():
    game = runnerup.make_game("first_to_reverse", reroll=True)
    agent = TextAgent(game, lambda prompt: prompt)
    agent.act(game.new_batch(1, seed=0).view(0))
    assert agent.reply_counts == (1, 1, 1)
