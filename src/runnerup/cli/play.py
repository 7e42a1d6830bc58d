"""`runnerup play`"""

from pathlib import Path

from runnerup.agents.naming.catalogue import resolve
from runnerup.agents.naming.labels import (
    labelled_word_for,
    resolve_labelled,
    split_label,
    with_label,
)
from runnerup.agents.naming.spec import AgentSpec, Kind
from runnerup.agents.naming.versions import as_stored_before
from runnerup.base import checks
from runnerup.base.text import as_command
from runnerup.cli.arguments import (
    Assignments,
    Names,
    Trust,
    TypedPath,
    WholeNumber,
    dated_path,
    game_from,
)
from runnerup.console.playing import Sitting
from runnerup.console.screen import Screen
from runnerup.console.seating import filled
from runnerup.console.showing import check_new
from runnerup.envs.core import raw
from runnerup.envs.core.records import Record
from runnerup.envs.records import load_record

_PERSON = "you"


def play(
    game: str | None = None,
    /,
    *,
    opponents: Names | None = None,
    seat: WholeNumber | None = None,
    seed: WholeNumber | None = None,
    save: TypedPath | None = None,
    resume: TypedPath | None = None,
    option: Assignments = None,
    trust: Trust = False,
) -> None:
    """Play a game in the terminal, against agents.

    Args:
        game: One of `runnerup games`.
        opponents: For the other seats in order: `random`, `heuristic`, `search`, `ppo`, `selfplay`,
            `exact`, a run's folder or `module:name`. The last fills the seats that are left. The
            default is `heuristic`, or `random` if the game has none.
        seat: Yours; by default 0.
        seed: Decides the deal and the agents' random choices; by default, a new one.
        save: A new file for the record; by default, one in `records/`.
        resume: Go on with the game in this record.
        option: A game option, such as `num_players=3`. Repeat it for more.
    """
    check_new(save)
    if resume is not None:
        record = _unfinished(resume, game, changes_the_game=seed is not None or bool(option))
    elif game is not None:
        record = Record(game_from(game, option), seed)
    else:
        raise ValueError("name a game, or a record to go on with: play GAME, or play --resume FILE")

    own_seat = record.players.index(_PERSON) if _PERSON in record.players else None
    seat = raw.checked_seat(record.game, (own_seat or 0) if seat is None else seat)
    others = [each for each in range(record.game.num_players) if each != seat]
    if opponents is None and resume is not None:
        specs = [_stored_agent(record.players[each], trust) for each in others]
    else:
        specs = filled("--opponents", opponents, record.game, len(others), trust)
    words = [*map(labelled_word_for, specs)]  # Not just labels: the game may go on from these.
    record.players = [*words[:seat], _PERSON, *words[seat:]]
    # Only a game that was begun with `play` goes on in its own file.
    path = save or (resume if seat == own_seat else None)
    path = path or dated_path("records", record.game.name, ".json")

    screen = Screen()
    Sitting(record, seat, screen, dict(zip(others, specs, strict=True))).play(path)
    if record.done:
        purpose, command = "see it again", "runnerup replay"
    else:
        purpose, command = "go on", "runnerup play --resume"
    screen.show(f"\nThe game is saved. To {purpose}:", f"{command} {as_command([str(path)])}")


def _unfinished(path: Path, game: str | None, changes_the_game: bool) -> Record:
    if changes_the_game:
        raise ValueError("--resume takes its seed and options from the record")
    record = load_record(path)
    if game is not None and game_from(game, None).name != record.game.name:
        raise ValueError(f"{path} is a game of {record.game.name}, not of {game}")
    if record.done:
        raise ValueError(f"the game in {path} is over: see it with runnerup replay")
    return record


def _stored_agent(name: str, trust: bool) -> AgentSpec:
    """Built in, or weights. A file from someone else must not choose what code is imported."""
    refusal = f"the record has {checks.shown(name)} in a seat: name the --opponents"
    try:
        (spec,) = resolve_labelled([name], trust)
        label, source = split_label(name)
        if (versioned := as_stored_before(str(source))) != source:
            spec = with_label(resolve(versioned), label)
    except ValueError as error:
        raise ValueError(f"{refusal} ({error})") from error
    if spec.source.kind is Kind.IMPORTED:
        raise ValueError(refusal)
    return spec
