"""What there is to tell of Second Chance."""

from collections import Counter
from typing import cast

from runnerup.base.text import listed
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.wording import counted, won
from runnerup.envs.second_chance.game import SecondChance
from runnerup.envs.second_chance.render.sheets import last_tile
from runnerup.envs.second_chance.shapes import Shape, parse_shape, square_name
from runnerup.envs.second_chance.table import NO_CARD, PLACE, SOLO_TARGET, Table

_PHASES = ["Starting tiles", "Draw one of two", "Second chances"]


def status(scene: Scene) -> str:
    table: Table = scene.table
    sheet = f"Sheet {table.sheets_done + 1} of {scene.setup.num_sheets}. " * is_solo(scene)
    return f"{sheet}{_PHASES[table.phase]}; {counted(table.deck_size, 'card')} left"


def outcome(scene: Scene) -> str:
    state = scene.state
    if is_solo(scene):
        empty = counted(round(-state.returns[0]), "empty square")
        verdict = "won" if state.winners else "lost"
        return f"{scene.who(0)} {verdict} with {empty}; fewer than {SOLO_TARGET} win"
    empty = counted(empty_squares(scene, state.winners[0]), "empty square")
    return f"{won([scene.who(seat) for seat in state.winners])} with {empty}"


def events(scene: Scene) -> list[str]:
    before: Table = scene.before
    after: Table = scene.table
    seats, lines = range(scene.game.num_players), []
    for seat in seats:
        if tile := last_tile(after, seat):
            lines.append(f"{scene.who(seat)} drew {' '.join(map(square_name, tile))}.")
        elif before.phase == PLACE and not before.is_out[seat]:
            lines.append(f"{scene.who(seat)} had no room for either card.")
    if after.sheets_done > before.sheets_done:
        empty = counted(after.past_empty[before.sheets_done], "empty square")
        return [*lines, f"Sheet {after.sheets_done} ended with {empty}."]
    if passed := _cards_passed_over(before, after):
        spellings = "  ".join(shape_of(scene, card).spelling for card in passed)
        lines.append(f"Revealed, but placed by nobody: {spellings}")
    if dropped := [seat for seat in seats if after.is_out[seat] > before.is_out[seat]]:
        fate = 'dropped out and wrote a "1"' if after.ones[dropped[0]] else "and dropped out"
        names = listed(map(scene.who, dropped))
        lines.append(f"{names} had no room for a second chance, {fate}.")
    if after.done:
        lines.append(_why_it_ended(scene))
    return lines


def is_solo(scene: Scene) -> bool:
    return scene.game.num_players == 1


def shape_of(scene: Scene, card: int) -> Shape:
    return parse_shape("shape", cast(SecondChance, scene.game).shapes[card])


def empty_squares(scene: Scene, seat: int) -> int:
    empty: list[int] = scene.state.result()["empty"]
    return empty[seat]


def standing(scene: Scene, seat: int) -> str:
    return f"{empty_squares(scene, seat)} empty" + ", out" * int(scene.table.is_out[seat])


def _cards_passed_over(before: Table, after: Table) -> list[int]:
    """The cards of the steps that the game made by itself, since nobody had a move."""
    drawn = Counter(dict(enumerate((before.in_deck - after.in_deck).tolist())))
    on_offer = after.revealed if after.phase == PLACE else after.own_cards
    if not after.done:
        drawn -= Counter(card for card in on_offer.tolist() if card != NO_CARD)
    return sorted(drawn.elements())


def _why_it_ended(scene: Scene) -> str:
    seats = range(scene.game.num_players)
    if any(empty_squares(scene, seat) == 0 for seat in seats):
        return "A grid is full, which ends the game."
    if all(scene.table.is_out[seat] for seat in seats):
        return "Nobody is left in, which ends the game."
    return "Too few cards are left, which ends the game."
