"""Every game can be recorded."""

import json

import numpy as np

from runnerup.envs.core.records import Record


def test_a_row_of_a_batch_becomes_a_record(game, tmp_path):
    batch, steps = game.new_batch(seeds=[5, 6, 7], auto_reset=False), []
    while not batch.done.all():
        steps.append(batch.random_actions())
        batch.step(steps[-1])
    steps.append(batch.random_actions())
    players = ["random"] * game.num_players
    record = Record.from_actions(game, batch.seeds[1], players, np.array(steps)[:, 1])
    assert record.state().position() == batch.state(1).position()

    record.save(tmp_path / "records" / "game.json")
    saved = json.loads((tmp_path / "records" / "game.json").read_text())
    state = game.new_state(saved["seed"])
    for step in saved["moves"]:
        state.step({int(at): state.action_from_name(int(at), name) for at, name in step.items()})
    assert state.result() == saved["result"] == batch.state(1).result()
