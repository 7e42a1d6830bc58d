"""Pod Racing: buy a front spot, keep the high cards for the sprint, and waste none on terrain."""

from typing import Annotated

from runnerup.agents.notes import locate_fields
from runnerup.agents.shortlist import Heuristic, Shortlist, offer
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.pod_racing.observe import CARD_SCALE, GAP_SCALE, REGIONS, SPACE_SCALE
from runnerup.envs.pod_racing.race import LEAST_IN_FLUX
from runnerup.envs.pod_racing.table import (
    BURSTSHIP,
    CARD_VALUES,
    CONTROLSHIP,
    FIRST_PLAY,
    FIRST_SPOT,
    FLUX,
    KINDS,
    LIST_BURSTSHIP,
    LOW_ENERGY,
    RACE,
    RACERS,
    SHIPS,
    SOLAR_SYSTEM,
    SPACES_IN_SIGHT,
    SPOT_REST,
    Setup,
)

WORTH_OF_A_FRONT_SPOT = 0.3  # In reward.

# In spaces. Fitted by random search on random tracks, against itself and random players.
POINT_OF_A_CARD, POINT_FAR_FROM_THE_LINE = 0.1, 1.1  # High cards are best kept for the sprint.
FAR = 50
LOW_ENERGY_CARD = -2.9
INTO_FLUX, INTO_SOLAR_SYSTEM, OVER_THE_LINE = 0.2, -0.85, 3.7
SHELTER, CROWD = 0.2, -0.2
USUAL_MOVE = 5

# A deck is worth 55 spaces. On a longer road, a racer that hoards low-energy cards runs dry.
USUAL_FINISH, LAST_STRETCH = 55, 30
EARLY_LOW_ENERGY_CARD = 0.5


class Guide(Shortlist):
    task_at: Annotated[int, "i8"]
    reach_at: Annotated[int, "i8"]
    gaps_at: Annotated[int, "i8"]
    terrain_ahead_at: Annotated[int, "i8"]
    spaces_at: Annotated[int, "i8"]
    worth: Annotated[Floats, "f8", SHIPS, KINDS]


@fast_kernel
def suggest(guide: Guide, setup: Setup, observation: Floats, mask: Bools) -> None:
    task = 0
    while not observation[guide.task_at + task]:
        task += 1
    if task == RACE:
        suggest_cards(guide, setup, observation, mask)
    elif task >= LIST_BURSTSHIP:
        offer(guide, SPOT_REST, 0.0)  # The front spots are the best, and come first.
    else:
        suggest_bid(guide, setup, task, mask)


@fast_kernel
def suggest_bid(guide: Guide, setup: Setup, ship: int, mask: Bools) -> None:
    """One racer in front is what wins, so all that a front spot is worth goes on the Burstship."""
    most = 0
    for bid in range(FIRST_SPOT):
        if mask[bid] and bid * setup.garnet_value <= WORTH_OF_A_FRONT_SPOT:
            most = bid
    offer(guide, most, 1.0 if ship == BURSTSHIP else -1.0)
    if most > 0:
        offer(guide, 0, 0.0)


@fast_kernel
def suggest_cards(guide: Guide, setup: Setup, observation: Floats, mask: Bools) -> None:
    for ship in range(SHIPS):
        for kind in range(KINDS):
            distance = int(observation[guide.reach_at + ship * KINDS + kind] * CARD_SCALE)
            if distance:
                guide.worth[ship, kind] = worth_of(guide, setup, observation, ship, kind, distance)
    for first in range(KINDS):
        for second in range(KINDS):
            action = FIRST_PLAY + first * KINDS + second
            if mask[action]:
                offer(
                    guide, action, guide.worth[BURSTSHIP, first] + guide.worth[CONTROLSHIP, second]
                )


@fast_kernel
def worth_of(
    guide: Guide, setup: Setup, observation: Floats, ship: int, kind: int, distance: int
) -> float:
    """A card's worth, in spaces."""
    to_go = setup.finish - observation[guide.spaces_at + ship] * SPACE_SCALE
    cost = POINT_OF_A_CARD + POINT_FAR_FROM_THE_LINE * min(to_go, FAR) / FAR
    is_early = setup.finish > USUAL_FINISH and to_go > LAST_STRETCH and distance < LEAST_IN_FLUX
    low_energy = EARLY_LOW_ENERGY_CARD if is_early else LOW_ENERGY_CARD
    worth = distance - cost * CARD_VALUES[ship, kind] + low_energy * (kind == LOW_ENERGY)
    if distance >= to_go:
        return float(OVER_THE_LINE + distance)
    terrain = observation[guide.terrain_ahead_at + (ship * SPACES_IN_SIGHT + distance) * REGIONS :]
    worth += INTO_FLUX * terrain[FLUX - 1] + INTO_SOLAR_SYSTEM * terrain[SOLAR_SYSTEM - 1]
    return float(worth + worth_of_company(guide, observation, ship, distance))


@fast_kernel
def worth_of_company(guide: Guide, observation: Floats, ship: int, distance: int) -> float:
    """Just behind another racer there is a chase to gain, and no low-energy card to take."""
    shelter = crowd = 0.0
    for other in range(RACERS):
        if other != ship:
            gap = observation[guide.gaps_at + ship * RACERS + other] * GAP_SCALE
            ahead = gap + USUAL_MOVE - distance
            shelter += max(0.0, 1 - abs(ahead - 2) / 3)
            crowd += max(0.0, 1 - abs(ahead) / 2) * (gap >= 0)
    return SHELTER * min(shelter, 2.0) + CROWD * crowd


HEURISTIC = Heuristic(
    suggest=suggest, guide=Guide, prepare=locate_fields, effort=4500, candidates=9
)
