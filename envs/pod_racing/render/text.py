"""Pod Racing in a terminal."""

import re

from rich.text import Text

from runnerup.envs.pod_racing.render import story
from runnerup.envs.pod_racing.table import (
    GRID_SPACES,
    LIST_BURSTSHIP,
    OPEN,
    SEATS,
    SHIPS,
    SOLAR_SYSTEM,
    TERRAIN_LETTERS,
    Table,
)
from runnerup.envs.render.pickers import Menu
from runnerup.envs.render.scene import Scene
from runnerup.envs.render.style import SEAT_COLOURS
from runnerup.envs.render.text import NAME_COLUMNS, faint, name_tag, patch, side_by_side
from runnerup.envs.render.wording import ordinal

HOW_TO_PLAY = """\
You race a Burstship (B) and a Controlship (C), and the first ship over the line wins. First bid \
garnets for each, in secret, and list the starting spots that you want: higher bids choose first. \
Then in each turn play one card for each ship, as in 'play 9 4'. A played card is gone for good. \
A pack that is one space short of the next chases up to it, and whoever leads a pack gets a slow 2 \
among their cards.
Asteroids (A) hold a move to 5, and Flux (F) makes it at least 4; there is no chasing in either. \
From the Stands (S) a pack closes a gap of two. A space holds two ships, or in a Solar System (O) \
just one."""

_SPACES_A_ROW = 25
_TWO_CARDS = re.compile(r"^(?:play)?(\d)[ ,]?(\d)$")


def board(scene: Scene) -> list[Text]:
    owners = [faint(f"{'':{NAME_COLUMNS - 3}}garnets")]
    for seat in range(SEATS):
        owners.append(Text.assemble(name_tag(scene, seat), f"{scene.table.garnets[seat]:>4}"))
    ships = [
        [faint(name), *(_racer(scene, story.racers_of(seat)[ship]) for seat in range(SEATS))]
        for ship, name in enumerate(story.SHIP_NAMES)
    ]
    return [*_road(scene), *side_by_side([owners, *ships]), *_own_piles(scene)]


def picker(scene: Scene) -> Menu:
    table: Table = scene.table
    if story.is_racing(table):
        question = "Which cards? The first is the Burstship's, the second the Controlship's."
        return Menu(scene, question, lambda typed: _TWO_CARDS.sub(r"play\1 \2", typed))
    task = table.tasks[scene.seat]
    ship = story.SHIP_NAMES[task % SHIPS]
    if task < LIST_BURSTSHIP:
        return Menu(scene, f"How many garnets do you bid for your {ship}?")
    question = f"Which spot is next on your {ship}'s list? 'rest' adds all the others."
    return Menu(scene, question, lambda typed: "spotrest" if typed == "rest" else typed)


def _road(scene: Scene) -> list[Text]:
    """From the row of the last racer on. A space has two lanes, and the upper one is ahead."""
    table: Table = scene.table
    finish = int(scene.setup.finish)
    first = int(table.spaces.min()) // _SPACES_A_ROW * _SPACES_A_ROW
    end = max(finish, int(table.spaces.max())) + 1
    lines = []
    for start in range(first, end, _SPACES_A_ROW):
        spaces = range(start, min(start + _SPACES_A_ROW, end))
        lines.append(faint("".join(f"{space:<15}" for space in spaces[::5])))
        for lane in range(2):
            lines.append(Text().join(_slot(table, space, lane, finish) for space in spaces))
    kinds = enumerate(story.TERRAIN_NAMES)
    key = [f"{TERRAIN_LETTERS[kind]} {name}" for kind, name in kinds if kind != OPEN]
    return [*lines, faint("   ".join([*key, "| finish"]))]


def _slot(table: Table, space: int, lane: int, finish: int) -> Text:
    racers, terrain = story.racers_on(table, space), table.terrain[space]
    edge = "|" if space == finish - 1 else " "
    if lane < len(racers):
        colour = SEAT_COLOURS[racers[lane] // SHIPS]
        return Text.assemble(patch(story.tag(racers[lane]), colour), edge)
    if space < GRID_SPACES and not story.is_racing(table):
        return Text(f"{2 * (GRID_SPACES - 1 - space) + lane + 1:<3}")
    if terrain == OPEN:
        return Text.assemble(faint(". "), edge)
    if terrain == SOLAR_SYSTEM and lane:
        return Text(f"  {edge}")
    return patch(f"{TERRAIN_LETTERS[terrain]} {edge}", story.TERRAIN_COLOURS[terrain])


def _racer(scene: Scene, racer: int) -> Text:
    table: Table = scene.table
    if story.is_racing(table):
        place, space = ordinal(story.place_of(table, racer)), table.spaces[racer]
        where = f"{space} {TERRAIN_LETTERS[table.terrain[space]].strip('.')}"
        cards = " ".join(card or "?" for card in story.hand_of(scene, racer))
        facts = f"{place} on {where:<5} {f'[{cards}]' if cards else '':9}"
    elif scene.shows_secrets_of(racer // SHIPS):
        facts = story.sealed_bid(table, racer)
    else:
        facts = "sealed"
    return Text.assemble(patch(story.tag(racer), SEAT_COLOURS[racer // SHIPS]), f" {facts:<18}")


def _own_piles(scene: Scene) -> list[Text]:
    """The lists that are being built; in the race, which of one's own cards lie where."""
    table: Table = scene.table
    if not story.is_racing(table):
        seats = filter(scene.shows_secrets_of, range(SEATS))
        racers = [racer for seat in seats for racer in story.racers_of(seat)]
        return [
            Text(f"{story.tag(racer)} wants the spots {story.wish_list(table, racer)}")
            for racer in racers
            if table.num_listed[racer]
        ]
    lines = []
    for racer in [] if scene.seat is None else story.racers_of(scene.seat):
        deck, discards = (
            " ".join(story.cards_in(pile, racer)) or "none"
            for pile in (table.in_deck, table.discards)
        )
        lines.append(
            faint(f"{story.tag(racer)} deck, in some order: {deck}   discards: {discards}")
        )
    return lines
