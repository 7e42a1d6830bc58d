"""Every game can be recorded."""

import json

import numpy as np

import runnerup
from tests.seeing import first_steps, random_record
from tests.support import once_a_game


@once_a_game
def test_a_row_of_a_batch_becomes_a_record(game, tmp_path):
    batch, steps = game.new_batch(seeds=[5, 6, 7], auto_reset=False), []
    while not batch.done.all():
        steps.append(batch.random_actions())
        batch.step(steps[-1])
    steps.append(batch.random_actions())
    players = ["random"] * game.num_players
    record = runnerup.Record.from_actions(game, batch.seeds[1], players, np.array(steps)[:, 1])
    assert record.state().position() == batch.state(1).position()

    record.save(tmp_path / "records" / "game.json")
    saved = json.loads((tmp_path / "records" / "game.json").read_text())
    state = game.new_state(saved["seed"])
    for step in saved["moves"]:
        state.step({int(at): state.action_from_name(int(at), name) for at, name in step.items()})
    assert state.result() == saved["result"] == batch.state(1).result()


def test_a_saved_record_loads_as_it_was(game, tmp_path):
    whole = random_record(game)
    for record in (first_steps(whole, 0), first_steps(whole, 2), whole):
        record.save(tmp_path / "game.json")
        loaded = runnerup.load_record(tmp_path / "game.json")
        assert (loaded.game, loaded.seed, loaded.players) == (game, 0, record.players)
        assert loaded.moves == record.moves
        assert loaded.state().position() == record.state().position()
