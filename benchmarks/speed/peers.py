"""Random play in other suites, counted as ours is. Their games are not ours."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from runnerup.benchmarks.speed.workloads import Workload, aec_play

PGX = "Pgx Leduc"
OPENSPIEL = "OpenSpiel Leduc"
GOOFSPIEL = "OpenSpiel Goofspiel"
PETTINGZOO = "PettingZoo Leduc"

_PGX_SIZES = 1024, 4096, 16384
_PGX_STEPS_A_CALL = 32
_OPENSPIEL_GAMES_A_CALL = 100
_FLOAT_BYTES = 4


def pgx_leduc(size: int) -> Workload:
    """Pgx's own auto-reset and random actions, with many steps compiled into one call."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("leduc_holdem")
    step_all = jax.vmap(auto_reset(env.step, env.init))

    def step(state: Any, key: Any) -> tuple[Any, None]:
        for_actions, for_deals = jax.random.split(key)
        actions = act_randomly(for_actions, state.legal_action_mask)
        return step_all(state, actions, jax.random.split(for_deals, size)), None

    def steps(state: Any, key: Any) -> tuple[Any, Any]:
        keys = jax.random.split(key, 1 + _PGX_STEPS_A_CALL)
        return jax.lax.scan(step, state, keys[1:])[0], keys[0]

    key = jax.device_put(jax.random.key(0), jax.devices("cpu")[0])
    start = jax.jit(jax.vmap(env.init))(jax.random.split(key, size))

    def play() -> Iterator[int]:
        compiled, carried = jax.jit(steps), (start, key)
        while True:
            carried = jax.block_until_ready(compiled(*carried))
            yield size * _PGX_STEPS_A_CALL

    return Workload(play(), start.observation.nbytes // size, size)


def openspiel(name: str) -> Workload:
    import pyspiel

    game, choose = pyspiel.load_game(name), random.Random(0).choice
    seats = range(game.num_players())

    def decide(state: Any, seat: int) -> int:
        state.observation_tensor(seat)
        state.legal_actions_mask(seat)
        return int(choose(state.legal_actions(seat)))

    def play() -> Iterator[int]:
        while True:
            decisions = 0
            for _ in range(_OPENSPIEL_GAMES_A_CALL):
                state = game.new_initial_state()
                while (seat := state.current_player()) != terminal:
                    if seat == chance:  # In both games, all its outcomes are equally likely.
                        state.apply_action(choose(state.legal_actions()))
                    elif seat == everybody:
                        state.apply_actions([decide(state, each) for each in seats])
                        decisions += len(seats)
                    else:
                        state.apply_action(decide(state, seat))
                        decisions += 1
            yield decisions

    turns = pyspiel.PlayerId
    terminal, chance, everybody = int(turns.TERMINAL), int(turns.CHANCE), int(turns.SIMULTANEOUS)
    return Workload(play(), game.observation_tensor_size() * _FLOAT_BYTES)


def pettingzoo_leduc() -> Workload:
    from pettingzoo.classic.rlcard_envs import leduc_holdem

    return aec_play(leduc_holdem.env())


# Each peer's ways to play, by name. It is credited with the fastest.
PEERS: dict[str, Callable[[], dict[str, Workload]]] = {
    PGX: lambda: {f"{PGX}, batch of {size:,}": pgx_leduc(size) for size in _PGX_SIZES},
    OPENSPIEL: lambda: {OPENSPIEL: openspiel("leduc_poker")},
    GOOFSPIEL: lambda: {GOOFSPIEL: openspiel("goofspiel")},
    PETTINGZOO: lambda: {PETTINGZOO: pettingzoo_leduc()},
}
