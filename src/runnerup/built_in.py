"""Our own games. Nothing else that is shared imports them."""

from runnerup.envs.core.game import Game
from runnerup.envs.first_to_reverse.game import FirstToReverse
from runnerup.envs.pod_racing.game import PodRacing
from runnerup.envs.second_chance.game import SecondChance
from runnerup.envs.why_first.game import WhyFirst

GAMES: list[type[Game]] = [WhyFirst, PodRacing, SecondChance, FirstToReverse]
