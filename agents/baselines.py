"""What a game offers to agents and to training, beyond its rules. All of it is optional."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from runnerup.agents.policies.features import Features
from runnerup.agents.search.settings import SearchSettings
from runnerup.agents.shortlist import Heuristic
from runnerup.agents.solutions import Solver
from runnerup.base import checks
from runnerup.base.arrays import Ints, Records
from runnerup.base.importing import already_imported, imported, is_import_path
from runnerup.base.paths import PathName
from runnerup.envs.core.game import Game
from runnerup.envs.core.spelling import refuse_misspelt
from runnerup.envs.core.view import View

Recipe: TypeAlias = Mapping[str, Any]

BASIC, GENERAL = "basic", "general"
# For any game. Runs cite it, so it never changes.
GENERAL_RECIPE: dict[str, Any] = {
    "policy": "entities",
    "hidden_layers": [64, 32],
    "games_per_rollout": 512,
    "batch_size": 1024,
    "n_epochs": 1,
    "optimizer": "soap",
    "learning_rate": 0.006,
    "warmup_rollouts": 3,
    "ent_coef": 0.08,
    "ent_decay": 0.25,
    "vf_coef": 2.0,
    "gae_lambda": 0.85,
}
_OF_A_SOLVER = "agent", "solve", "best_responses", "check_size"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Baselines:
    """What a game offers to agents and to training, as its attribute `baselines`.

    Attributes:
        heuristic: the agent `heuristic`, which also guides `search`.
        features: `Features` by name. Each name is a value of the setting `policy`.
        recipes: training settings by name, as changes to the defaults, or functions of the game
            that give those. Under the name of a learner, such as `rnad`, a recipe may have that
            one's own. Runs cite a recipe, so never change a released one: add another.
        default_recipe: the one for a run that names none. `basic` and `general` always exist, and
            the default is `general`, or `basic` in a game that has its own recipe of that name.
        defaults: a function of the game that gives settings for its options, such as a `recipe`.
            They come before the recipe's own.
        weights: the folder that holds the agent `ppo`, as files named `<game>-<players>p.npz`.
            Its subfolder `selfplay` holds that agent, in any version that has no subfolder itself.
        styles: rules that score each action of a view, by name. With the weights in the subfolder
            `population/<game>`, they are the held-out opponents `population@<name>`.
        search: the `SearchSettings` of `search@…`, or a function of the game that gives them.
        retrace: for that search, `(game, tables)` gives copies as of when their secrets were dealt,
            and the actions since, [steps, N, P], with -1 after a row's last.
        solver: it gives the agent `exact`, by `agent(game)`, and has `solve(game)` and
            `best_responses(game, agents)`. It may refuse a large game early, by `check_size(game)`.
    """

    heuristic: Heuristic | None = None
    features: Mapping[str, Features] = dataclasses.field(default_factory=dict)
    recipes: Mapping[str, Recipe | Callable[[Game], Recipe]] = dataclasses.field(
        default_factory=dict
    )
    default_recipe: str = ""
    defaults: Callable[[Game], Recipe] | None = None
    weights: PathName | None = None
    styles: Mapping[str, Callable[[View], Any]] = dataclasses.field(default_factory=dict)
    search: SearchSettings | Callable[[Game], SearchSettings] = dataclasses.field(
        default_factory=SearchSettings
    )
    retrace: Callable[[Game, Records], tuple[Records, Ints]] | None = None
    solver: Solver | None = None

    def __post_init__(self) -> None:
        if not self.default_recipe:
            object.__setattr__(self, "default_recipe", BASIC if BASIC in self.recipes else GENERAL)
        if self.solver is not None:
            members = dict(inspect.getmembers_static(self.solver, inspect.isroutine))
            refuse_misspelt("the solver", members, dict.fromkeys(_OF_A_SOLVER, object))


def baselines_of(game: Game | type[Game]) -> Baselines:
    offered = game.baselines
    if is_import_path(offered):
        # Agents ask at every step, and importing is slow even the second time.
        offered = already_imported(offered) or imported(f"baselines of {game.name}", offered)
    if offered is not None and not isinstance(offered, Baselines):
        raise ValueError(f"{game.name}'s baselines are no Baselines: {checks.shown(offered)}")
    return offered or Baselines()


def rule_based_agents(game: Game) -> list[str]:
    """Those that the game has, weakest first."""
    return ["random", "heuristic"] if baselines_of(game).heuristic else ["random"]
