"""`runnerup replay`"""

from runnerup.cli.arguments import Trust, TypedPath, WholeNumber
from runnerup.console.opinions import opinions_along
from runnerup.console.screen import Screen
from runnerup.console.seating import agents_in, filled
from runnerup.console.showing import Outputs, check_new, print_steps, step_through
from runnerup.envs.core.display.wording import counted
from runnerup.envs.records import load_record
from runnerup.envs.render.scene import scenes_of


def replay(
    file: TypedPath,
    /,
    *,
    seat: WholeNumber | None = None,
    check: bool = False,
    gif: TypedPath | None = None,
    html: TypedPath | None = None,
    window: bool = False,
    delay: float = 1.0,
    adviser: str | None = None,
    trust: Trust = False,
) -> None:
    """Check a recorded game against the rules, and step through it.

    Without a terminal it prints the whole game.

    Args:
        file: A record.
        seat: Show only what this seat knew; by default, all cards are shown.
        check: Only check it, and say how it ended.
        gif: Write an animation to this new file instead.
        html: Write a viewer for a browser to this new file instead.
        window: Show pictures in a window instead.
        delay: The seconds that each picture is shown.
        adviser: The viewer also shows what this agent would play, such as `search@selfplay`.
    """
    outputs, screen = Outputs(gif, html, window, delay), Screen()
    check_new(gif, html)
    if adviser is not None and not html:
        raise ValueError("--adviser is for the viewer, so give --html too")
    record = load_record(file)
    advisers = (
        []
        if adviser is None
        else filled("--adviser", [adviser], record.game, len(record.players), trust)
    )
    scenes = scenes_of(record, seat)
    if outputs.wants_pictures:
        asked = agents_in(record.game, dict(enumerate(advisers)), seed=0)
        outputs.draw(scenes, opinions_along(record, asked, seat), screen)
    elif not check:
        (step_through if screen.takes_keys else print_steps)(scenes, screen)
    ending = scenes[-1].status() if record.done else "the game is not over"
    screen.show(f"{counted(record.num_steps, 'step')}, all within the rules: {ending}.")
