"""What the public cards say of where each racer will land, and of how far it can get.

Racers count from one's own Burstship. A racer's *prospect* is the space that it should reach by the
race's last turn.
"""

from typing import Annotated

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.pod_racing.observe import PILE_SCALE, PLACE_SCALE, SPACE_SCALE, TERRAIN_SCALE
from runnerup.envs.pod_racing.race import asteroid_limit, reach
from runnerup.envs.pod_racing.table import (
    CARD_VALUES,
    GRID_SPACES,
    HAND_SIZE,
    KINDS,
    LOW_ENERGY,
    RACERS,
    ROAD,
    SHIPS,
    Setup,
)

SPACES_A_TURN = 5.6


class Forecast:
    spaces_at: Annotated[int, "i8"]
    places_at: Annotated[int, "i8"]
    cards_left_at: Annotated[int, "i8"]
    track_at: Annotated[int, "i8"]
    terrain: Annotated[Ints, "i8", ROAD]
    lead_space: Annotated[int, "i8"]
    turns_left: Annotated[float, "f8"]  # After this one.
    # By racer.
    spaces: Annotated[Ints, "i8", RACERS]
    places: Annotated[Ints, "i8", RACERS]
    prospects: Annotated[Floats, "f8", RACERS]
    # By racer and kind.
    cards: Annotated[Floats, "f8", RACERS, KINDS]
    landings: Annotated[Ints, "i8", RACERS, KINDS]
    cruising: Annotated[Floats, "f8", RACERS, KINDS]  # Its chance, if any card is played.
    sprinting: Annotated[Floats, "f8", RACERS, KINDS]  # If the hand's highest is.


@fast_kernel
def foresee(forecast: Forecast, setup: Setup, observation: Floats) -> None:
    for letter in range(setup.finish - GRID_SPACES):
        terrain = observation[forecast.track_at + letter] * TERRAIN_SCALE
        forecast.terrain[GRID_SPACES + letter] = terrain
    forecast.lead_space = 0
    for racer in range(RACERS):
        forecast.spaces[racer] = observation[forecast.spaces_at + racer] * SPACE_SCALE
        forecast.places[racer] = observation[forecast.places_at + racer] * PLACE_SCALE
        forecast.lead_space = max(forecast.lead_space, forecast.spaces[racer])
    forecast.turns_left = max((setup.finish - forecast.lead_space) / SPACES_A_TURN - 0.6, 0.0)

    for racer in range(RACERS):
        space = forecast.spaces[racer]
        here, limit = forecast.terrain[space], asteroid_limit(forecast.terrain, space)
        for kind in range(KINDS):
            cards = observation[forecast.cards_left_at + racer * KINDS + kind] * PILE_SCALE
            forecast.cards[racer, kind] = cards
            card = CARD_VALUES[racer % SHIPS, kind]
            forecast.landings[racer, kind] = space + reach(here, limit, card)
        foresee_card(forecast, racer)
        forecast.prospects[racer] = space + stamina(forecast, racer, forecast.turns_left + 1)


@fast_kernel
def foresee_card(forecast: Forecast, racer: int) -> None:
    count, lower, all_lower = count_cards(forecast, racer), 0.0, 0.0
    for kind in range(KINDS):
        forecast.cruising[racer, kind] = forecast.cards[racer, kind] / max(count, 1)
        lower += forecast.cards[racer, kind]
        none_higher = 1.0 if lower == count else 0.0
        if count >= HAND_SIZE:
            none_higher = lower * (lower - 1) * (lower - 2) / (count * (count - 1) * (count - 2))
        forecast.sprinting[racer, kind], all_lower = none_higher - all_lower, none_higher


@fast_kernel
def count_cards(forecast: Forecast, racer: int) -> float:
    count = 0.0
    for kind in range(KINDS):
        count += forecast.cards[racer, kind]
    return count


@fast_kernel
def mean_card(forecast: Forecast, racer: int) -> float:
    total = 0.0
    for kind in range(KINDS):
        total += forecast.cards[racer, kind] * CARD_VALUES[racer % SHIPS, kind]
    return (total + 0.2) / (count_cards(forecast, racer) + 0.1)  # With no cards, it gets a 2.


@fast_kernel
def stamina(forecast: Forecast, racer: int, turns: float) -> float:
    """How far it goes in so many turns: between its best cards and its mean ones."""
    best, unplayed = 0.0, turns
    for kind in range(KINDS - 1, LOW_ENERGY, -1):
        played = min(unplayed, forecast.cards[racer, kind])
        best += played * CARD_VALUES[racer % SHIPS, kind]
        unplayed -= played
    best += unplayed * int(CARD_VALUES[racer % SHIPS, LOW_ENERGY])
    return 0.6 * best + 0.4 * turns * mean_card(forecast, racer)


@fast_kernel
def chance_behind(forecast: Forecast, rival: int, ship: int, space: int) -> float:
    """That a sprinting rival ends this turn behind one's own ship, if that lands on `space`."""
    bound, chance = space + (forecast.places[ship] < forecast.places[rival]), 0.0
    for kind in range(KINDS):
        chance += forecast.sprinting[rival, kind] * (forecast.landings[rival, kind] < bound)
    return chance


@fast_kernel
def chance_that_no_rival_finishes(forecast: Forecast, setup: Setup) -> float:
    chance = 1.0
    for rival in range(SHIPS, RACERS):
        short = 0.0
        for kind in range(KINDS):
            is_short = forecast.landings[rival, kind] < setup.finish
            short += forecast.sprinting[rival, kind] * is_short
        chance *= short
    return chance
