"""Pod Racing in a terminal."""

import itertools
import re

from rich.text import Text

from runnerup.base.text import listed
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import SEAT_COLOURS
from runnerup.envs.core.display.wording import counted, ordinal
from runnerup.envs.pod_racing.render import story
from runnerup.envs.pod_racing.table import (
    GRID_SPACES,
    LIST_BURSTSHIP,
    OPEN,
    PRINTED_DECKS,
    PRIZE,
    RACERS,
    READY,
    SEATS,
    SHIPS,
    SOLAR_SYSTEM,
    TERRAIN_LETTERS,
    Table,
)
from runnerup.envs.render.pickers import Menu
from runnerup.envs.render.text import NAME_COLUMNS, faint, name_tag, patch, side_by_side

HOW_TO_PLAY = """\
You race a Burstship (B) and a Controlship (C), and the first ship over the line wins. First bid \
garnets for each, in secret, and list the starting spots that you want: higher bids choose first. \
Then in each turn play one card for each ship, as in 'play 9 4'. A played card is gone for good. \
A pack that is one space short of the next chases up to it, and whoever leads a pack gets a slow 2 \
among their cards.
Asteroids (A) hold a move to 5, and Flux (F) makes it at least 4; there is no chasing in either. \
From the Stands (S) a pack closes a gap of two. A space holds two ships, or in a Solar System (O) \
just one.
The winner gets 1, and the player whose better ship is placed worst gets -1. Every bid is paid, \
and garnets count toward the reward."""

_RULES = """\
Each player has a Burstship (B) and a Controlship (C): 2B is seat 2's Burstship.
First, in secret, bid garnets for your Burstship and then for your Controlship ('bid 3'), together \
no more than you have. Then list the ten starting spots for each, best first and one at a time \
('spot 7'); 'spot rest' adds the others in rising order. Spots 1 and 2 are on space 4, and so on \
back to 9 and 10 on space 0; the odd one is ahead. Each ship gets the first free spot on its list. \
Higher bids choose first, then bids that are a greater share of their owner's garnets, then by \
lot, though a Burstship goes before its owner's Controlship.
In each turn every ship draws three cards, and its discards are shuffled when its deck runs out. \
All at once choose a card for each ship: 'play 9 4' is 9 for the Burstship and 4 for the \
Controlship. A played card is gone for good, and the others are discarded. A ship with no cards \
gets a 2. The ships move by their cards, leader first. A space holds two ships, or in a Solar \
System (O) just one, and a ship whose target is full stops on the nearest space behind it with \
room. From a Flux Zone (F) a card counts as at least 4. A move in or into an Asteroid Field (A) is \
at most 5, or just enough to reach its first space.
Then, from the rear, each pack (a run of occupied spaces) closes a gap of one space to the next, \
but not in, into or out of Asteroids or Flux. A pack whose front is in the Stands (S) also closes \
a gap of two, and its front ships pay for either with a 2 in their discards. Last, every ship on \
the front space of a pack, even a lone one, gets a 2 in its discards.
The race ends with the turn in which a ship crosses the line, and the leading ship's owner wins."""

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


def rules(scene: Scene) -> str:
    decks = "; ".join(
        f"a {name} with {' '.join(story.cards_in(PRINTED_DECKS, ship))}"
        for ship, name in enumerate(story.SHIP_NAMES)
    )
    rewards = (
        "The winner gets a reward of +1, the player whose better ship is placed worst gets -1, "
        "and the other two get 0. "
    )
    if worth := scene.game.options["garnet_value"]:
        rewards += (
            f"On top of that, each garnet is worth {worth} in reward: you lose all that you bid, "
            f"whichever spots you get, and the winner gains {PRIZE} garnets."
        )
    else:
        rewards += "Garnets are worth no reward, so bids cost you nothing."
    return "\n".join([_RULES, f"The ships start with these cards: {decks}.", rewards])


def details(scene: Scene) -> list[str]:
    """The track in words, and the seat's next task or all that is public of each ship."""
    table: Table = scene.table
    if story.is_racing(table):
        return [_track(scene), *(_public_facts(table, racer) for racer in range(RACERS))]
    is_ready = table.tasks[scene.seat] == READY
    return [_track(scene), "You wait for the others." if is_ready else _question(scene)]


def picker(scene: Scene) -> Menu:
    table: Table = scene.table
    if story.is_racing(table):
        question = "Which cards? The first is the Burstship's, the second the Controlship's."
        return Menu(scene, question, lambda typed: _TWO_CARDS.sub(r"play\1 \2", typed))
    return Menu(scene, _question(scene), lambda typed: "spotrest" if typed == "rest" else typed)


def _question(scene: Scene) -> str:
    task = scene.table.tasks[scene.seat]
    ship = story.SHIP_NAMES[task % SHIPS]
    if task < LIST_BURSTSHIP:
        return f"How many garnets do you bid for your {ship}?"
    return f"Which spot is next on your {ship}'s list? 'spot rest' adds all the others."


def _track(scene: Scene) -> str:
    finish, terrain = int(scene.setup.finish), scene.table.terrain
    stretches = []
    for kind, run in itertools.groupby(range(finish), lambda space: terrain[space]):
        first, *others = run
        if kind != OPEN:
            spaces = f"{first} to {others[-1]}" if others else first
            stretches.append(f"{story.TERRAIN_NAMES[kind]} on {spaces}")
    return f"The track has {listed([*stretches, f'the finish line before space {finish}'])}."


def _public_facts(table: Table, racer: int) -> str:
    cards = story.cards_in(table.hands + table.in_deck + table.discards, racer)
    line = f"{story.tag(racer)} bid {table.bids[racer]}. Its cards, in all: {' '.join(cards)}."
    if card := table.last_cards[racer]:
        twos = counted(table.last_low_energy[racer], "new 2")
        line += f" In the last turn it played {card}, and got {twos}."
    return line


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
