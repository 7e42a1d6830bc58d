"""From a game's named recipe, a user's file and flags to a run's settings."""

from collections.abc import Mapping
from typing import Any

from runnerup.agents.baselines import BASIC, baselines_of
from runnerup.agents.policies.kinds import free_options, kinds_in
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import MAX_NESTING, parse_toml, read_text, reading
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game
from runnerup.train.learner.league import spelt_out
from runnerup.train.settings import KEYWORD_TABLES, Settings, validated


def recipes_of(game: Game) -> dict[str, Mapping[str, Any]]:
    return {BASIC: {}, **baselines_of(game).recipes}


def settings_for(game: Game, given: Mapping[str, Any]) -> Settings:
    """The recipe that `given` names, or else the game's default one, changed by `given`."""
    recipes, offered = recipes_of(game), baselines_of(game)
    defaults = dict(offered.defaults(game)) if offered.defaults else {}
    default = defaults.get("recipe", offered.default_recipe)
    name = checks.named("recipe", given.get("recipe", default), recipes)
    return fitted(game, validated(merged(defaults | dict(recipes[name]), given) | {"recipe": name}))


def fitted(game: Game, settings: Settings) -> Settings:
    """With the names that depend on the game spelt out, and the whole checked."""
    policy, kinds = settings.policy, kinds_in(game)
    if not is_import_path(policy):
        if not (policy := checks.meant(policy, kinds) or ""):
            raise checks.unknown(f"{game.name} policy", settings.policy, kinds, ["module:name"])
        if settings.policy_kwargs:
            raise ValueError(
                f"policy_kwargs are for a policy class, not for the policy {policy}: "
                "set policy to your own, or to sb3_contrib.ppo_mask:MlpPolicy"
            )
    if settings.algorithm and not is_import_path(settings.algorithm):
        raise ValueError(f"algorithm must be module:name, not {checks.shown(settings.algorithm)}")
    if bool(settings.teacher) != (settings.teacher_steps > 0):
        raise ValueError("a warm start needs both a teacher and teacher_steps")
    if settings.player_counts and (
        settings.algorithm or "num_players" not in free_options(policy, game)
    ):
        raise ValueError(
            "player_counts needs the stock algorithm, and features that serve any number of players"
        )
    if settings.magnet_coef and settings.algorithm:
        raise ValueError("magnet_coef is a setting of our own algorithm, so leave algorithm out")
    raw.checked_batch_size(game, settings.games_per_rollout, "games_per_rollout (the batch size)")
    opponents = tuple(spelt_out(settings.opponents, game))
    return settings.model_copy(update={"policy": policy, "opponents": opponents})


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> Json:
    """A name such as `algorithm_kwargs.kl_coef` changes one entry of that table."""
    whole = dict(earlier) | {name: later[name] for name in later if not _is_entry(name)}
    for name in filter(_is_entry, later):
        whole = _with_entry(whole, name.split(".", MAX_NESTING), later[name])
    return whole


def _with_entry(table: Mapping[str, Any], path: list[str], value: object) -> Json:
    key, *rest = path
    inner = _with_entry(checks.mapping(key, table.get(key, {})), rest, value) if rest else value
    return {**table, key: inner}


def _is_entry(name: object) -> bool:
    return isinstance(name, str) and "." in name and name.partition(".")[0] in KEYWORD_TABLES


def read_settings(path: PathName) -> Json:
    file = checked_path("config", path)
    with reading(file, "settings"):
        settings = parse_toml(read_text(file, megabytes=1))
        validated(merged({}, settings))  # Here, so that an error names the file.
    return settings
