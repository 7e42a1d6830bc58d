"""`runnerup watch`"""

from runnerup.cli.arguments import (
    Assignments,
    Names,
    Trust,
    TypedPath,
    WholeNumber,
    game_from,
)
from runnerup.console.opinions import opinions_along
from runnerup.console.screen import Screen
from runnerup.console.seating import agents_in, filled, play_out
from runnerup.console.showing import Outputs, check_new, print_steps
from runnerup.envs.core.records import Record
from runnerup.envs.render.scene import scenes_of


def watch(
    game: str,
    /,
    *,
    agents: Names | None = None,
    seed: WholeNumber | None = None,
    seat: WholeNumber | None = None,
    save: TypedPath | None = None,
    gif: TypedPath | None = None,
    html: TypedPath | None = None,
    window: bool = False,
    delay: float = 1.0,
    option: Assignments = None,
    trust: Trust = False,
) -> None:
    """Watch agents play one game.

    Args:
        game: One of `runnerup games`.
        agents: From seat 0 on: `random`, `heuristic`, `search`, `ppo`, `selfplay`, `exact`, a run's
            folder, `search@` before a trained policy, or `module:name`. The last fills the seats
            that are left. The default is `heuristic`, or `random` if the game has none.
            `GRU=mine:Agent` gives a label.
        seed: Decides the deal and the agents' random choices; by default, a new one.
        seat: Show only what this seat knows; by default, all cards are shown.
        save: Save the record in this new file.
        gif: Write an animation to this new file, instead of showing text.
        html: Write a viewer for a browser to this new file, instead of showing text.
        window: Show pictures in a window, instead of text.
        delay: The seconds that each step is shown.
        option: A game option, such as `num_players=3`. Repeat it for more.
    """
    outputs, screen = Outputs(gif, html, window, delay), Screen()
    check_new(gif, html, save)
    rules = game_from(game, option)
    specs = filled("--agents", agents, rules, rules.num_players, trust)
    record = Record(rules, seed, [spec.label for spec in specs])
    play_out(record, specs)
    scenes = scenes_of(record, seat)
    if save:
        record.save(save)
        screen.show(f"The record is saved in {save}")
    if outputs.wants_pictures:
        players = agents_in(rules, dict(enumerate(specs)), record.seed) if html else {}
        outputs.draw(scenes, opinions_along(record, players, seat), screen)
    else:
        print_steps(scenes, screen, delay)
    screen.show(f"With seed {record.seed}: {scenes[-1].status()}.")
