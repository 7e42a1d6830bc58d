"""What there is to tell of First to Reverse."""

from runnerup.base.text import listed
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.wording import ordinal
from runnerup.envs.first_to_reverse.rules import DICE, SEATS, Table

RACER_NAMES = ["roller skater", "bicycle", "motorcycle", "race car"]


def status(scene: Scene) -> str:
    table: Table = scene.table
    roll = f"{'rerolled' if table.rerolled else 'rolled'} {table.roll}"
    way = "Homeward" if table.returning else "Outward"
    return f"{way}: {scene.who(table.to_move)} {roll}, {prospect(table)}"


def outcome(scene: Scene) -> str:
    first, *others = map(scene.who, sorted(range(SEATS), key=lambda seat: scene.table.places[seat]))
    return f"{first} won, ahead of {listed(others)}"


def events(scene: Scene) -> list[str]:
    before: Table = scene.before
    after: Table = scene.table
    seat = int(before.to_move)
    mover, start = f"{scene.who(seat)} rolled {before.roll}", before.spaces[seat]
    if _was_rerolled(scene):
        return [f"{mover}, and chose to roll again."]
    if was_blocked(scene):
        blocker = scene.who(before.spaces.tolist().index(before.landing))
        return [f"{mover}, but stayed on {start}: {blocker} is on {before.landing}."]
    lines = [f"{mover}, and went from {start} to {after.spaces[seat]}."]
    if after.returning and not before.returning:
        turnaround = scene.setup.turnarounds[seat]
        lines.append(f"That reached the turnaround on {turnaround}, so now all head for 0.")
    if after.places[seat]:
        lines.append(f"{scene.who(seat)} came home {ordinal(after.places[seat])}.")
    return lines


def was_blocked(scene: Scene) -> bool:
    return scene.before is not None and bool(scene.before.blocked) and not _was_rerolled(scene)


def prospect(table: Table) -> str:
    """Where the roll leads."""
    if table.blocked:
        return f"but {table.landing} is taken"
    return f"which leads to {table.landing}" if table.landing else "which leads home"


def whereabouts(table: Table, seat: int) -> str:
    place = table.places[seat]
    return f"home {ordinal(place)}" if place else f"on {table.spaces[seat]}"


def dice_of(seat: int) -> str:
    return " + ".join(f"1-{faces}" for faces in DICE[seat])


def num_spaces(scene: Scene) -> int:
    return int(max(*scene.setup.turnarounds, *scene.table.spaces)) + 1


def _was_rerolled(scene: Scene) -> bool:
    return bool(scene.table.rerolled > scene.before.rerolled)
