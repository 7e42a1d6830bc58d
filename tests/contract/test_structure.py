"""What a game declares of its axes and its moves is true of it."""

import numpy as np
import pytest
import torch

import runnerup
from runnerup.envs.pod_racing.table import CARD_VALUES
from tests.support import once_a_game, sample_states


def test_every_field_names_its_axes(game):
    for layout in (game.observation_layout, game.state_layout):
        assert [name for name, field in layout.items() if len(field.axes) != len(field.shape)] == []


@once_a_game
def test_arrays_and_tensors_are_read_alike(game):
    axes, view = runnerup.axes_of(game), game.batch_from(sample_states(game, 9)).view(0)
    readers = [axes.context, *(lambda seen, s=each: axes.entities(seen, s) for each in axes.sets)]
    for read in [*readers, axes.grid] if axes.channels else readers:
        ours, theirs = read(view.observations), read(torch.tensor(view.observations))
        np.testing.assert_allclose(ours, theirs.numpy(), atol=1e-6)
        assert ours.std() > 0


def pointed_at(state, seat, action):
    """The (entity, score) pairs that a move's logit sums."""
    axes, view = runnerup.axes_of(state.game), state.view(seat)
    count = np.prod(axes.score_shape)
    one_each = np.eye(count, dtype="f").reshape(count, *axes.score_shape)
    seen = (each.repeat(count, axis=0) for each in (view.observations, view.masks))
    return np.argwhere(axes.logits(one_each, *seen)[:, action].reshape(axes.score_shape)).tolist()


def moves_in(game):
    for state in sample_states(game, 12):
        for seat in state.to_act[-1:]:
            legal = state.legal_actions(seat)
            for action in legal[:: len(legal) // 4 + 1]:
                yield seat, state.action_name(seat, action), pointed_at(state, seat, action)


@pytest.mark.parametrize("players", [3, 5])
def test_why_firsts_moves_point_at_their_card_and_their_figure(players):
    values = [-4, -3, -2, -1, 1, 2, 3, 4, 5]
    for seat, name, cells in moves_in(runnerup.make_game("why_first", num_players=players)):
        card, _, figure = name.split()
        assert cells == [[(int(figure) - seat) % players, values.index(int(card))]]


def test_pod_racings_plays_point_at_a_card_of_each_ship():
    for _, name, cells in moves_in(runnerup.make_game("pod_racing")):
        verb, *cards = name.split()
        played = [str(CARD_VALUES[ship][kind]) for ship, kind in cells]
        assert played == (cards if verb == "play" else [])


@pytest.mark.parametrize("players", [1, 4])
def test_second_chances_moves_point_at_their_squares(players):
    for _, name, cells in moves_in(runnerup.make_game("second_chance", num_players=players)):
        assert ["abcdefghi"[at % 9] + str(at // 9 + 1) for at, _ in cells] == name.split()


def test_an_entity_has_its_own_entries_and_the_first_and_the_mean_of_another_set():
    game = runnerup.make_game("why_first")
    layout, seen = game.observation_layout, sample_states(game, 9)[3].observe(1)[None]
    part = {name: seen[0, field.slice].reshape(field.shape) for name, field in layout.items()}
    played = part["played"][:, :, 2]
    assert played.any()
    by_round = np.stack([played[:, 0], played[:, 1:].mean(axis=1)], axis=1)
    own = [part[name][2] for name, field in layout.items() if field.axes[0] == "figure"]
    entity = runnerup.axes_of(game).entities(seen, "figure")[0, 2]
    np.testing.assert_allclose(entity, np.hstack([*own, by_round.ravel(), 0]), atol=1e-7)


def test_by_outline_a_square_is_scored_for_the_neighbours_that_the_move_covers_too():
    game = runnerup.make_game("second_chance", num_players=1)
    axes, view = runnerup.axes_of(game), sample_states(game, 9)[1].view(0)
    open_sides = np.array([4 - outline.bit_count() for outline in range(16)], "f")
    scores = np.tile(open_sides, (1, 81, 1))
    legal = view.masks[0]
    tiles = game.action_squares(view.observations[0])[legal].reshape(-1, 9, 9)
    padded = np.pad(tiles, [(0, 0), (1, 1), (1, 1)])
    perimeters = sum(np.diff(padded, axis=axis).sum(axis=(1, 2)) for axis in (1, 2))
    logits = axes.logits(scores, view.observations, view.masks, by_outline=True)[0]
    assert logits[legal].tolist() == perimeters.tolist()
    assert not logits[~legal].any()


def test_misuse_is_named():
    game = runnerup.make_game("why_first")
    axes, view = runnerup.axes_of(game), game.new_state(0).view(0)
    with pytest.raises(ValueError, match=r"observations must be \[N, 132\], not \(132,\)"):
        axes.context(view.observations[0])
    with pytest.raises(ValueError, match="unknown set 'kind'"):
        axes.entities(view.observations, "kind")
    with pytest.raises(ValueError, match="no field of this game has the axes row and column"):
        axes.grid(view.observations)
    with pytest.raises(ValueError, match=r"scores must have the shape \(1, 4, 9\)"):
        axes.logits(np.zeros((1, 9, 4)), view.observations, view.masks)
