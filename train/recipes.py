"""From a game's named recipe, a user's file and flags to a run's settings."""

from collections.abc import Mapping
from inspect import get_annotations
from typing import Any

from runnerup.agents.baselines import BASIC, GENERAL, GENERAL_RECIPE, baselines_of
from runnerup.agents.policies.kinds import fits_both, kinds_in
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import MAX_NESTING, parse_toml, read_text, reading
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game
from runnerup.train.learners.catalogue import OURS, family_of, learner_in, settings_class, validated
from runnerup.train.play.league import checked_weights, spelt_out
from runnerup.train.settings import Settings


def recipes_of(game: Game) -> dict[str, Mapping[str, Any]]:
    recipes = {BASIC: {}, GENERAL: GENERAL_RECIPE, **baselines_of(game).recipes}
    return {name: each(game) if callable(each) else each for name, each in recipes.items()}


def settings_for(game: Game, given: Mapping[str, Any]) -> Settings:
    """The recipe that `given` names, or else the game's default one, changed by `given`."""
    name, recipe = _recipe_for(game, given)
    kind = settings_class(learner_in({**recipe, **given}))
    return fitted(game, validated(merged(_tables_of(kind) | recipe, given) | {"recipe": name}))


def overruled(game: Game, given: Mapping[str, Any]) -> list[str]:
    """The recipe's settings that `given` changes without naming them."""
    _, recipe = _recipe_for(game, given)
    _, whole = _recipe_for(game, {key: given[key] for key in ("recipe", "learner") if key in given})
    return [key for key in whole if recipe[key] != whole[key] and key not in given]


def _recipe_for(game: Game, given: Mapping[str, Any]) -> tuple[str, Json]:
    """Its name, and what the learner takes of it."""
    recipes, offered = recipes_of(game), baselines_of(game)
    defaults = dict(offered.defaults(game)) if offered.defaults else {}
    default = defaults.get("recipe", offered.default_recipe)
    name = checks.named("recipe", given.get("recipe", default), recipes)
    recipe = defaults | dict(recipes[name])
    kind = settings_class(learner := learner_in({**recipe, **given}))
    tables = {key: recipe.pop(key) for key in OURS if key in recipe}
    if learner == learner_in(recipe):
        taken = kind.from_recipe(recipe, dict(given))
    else:
        taken = {key: recipe[key] for key in recipe if _is_shared(key, kind)}
    return name, taken | tables.get(family_of(learner), {})


def _is_shared(name: str, kind: type[Settings]) -> bool:
    """A learner that declares a shared setting again has a default of its own for it."""
    own = (each for each in kind.__mro__ if each not in Settings.__mro__)
    return name in Settings.model_fields and not any(name in get_annotations(each) for each in own)


def _tables_of(kind: type[Settings]) -> Json:
    """The defaults that are mappings, so that a change of one entry keeps the others."""
    defaults = {name: field.default for name, field in kind.model_fields.items()}
    return {name: value for name, value in defaults.items() if isinstance(value, dict)}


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
    if bool(settings.teacher) != (settings.teacher_steps > 0):
        raise ValueError("a warm start needs both a teacher and teacher_steps")
    for other in with_player_counts(game, settings):
        if other != game and not (is_import_path(policy) or fits_both(policy, game, other)):
            raise ValueError(
                f"player_counts needs a policy that serves each number of players, but {policy} "
                f"can't serve both {game.num_players} and {other.num_players}. Entities need the "
                "same fields, and each axis whose size differs must be a set or seat_number"
            )
    raw.checked_batch_size(game, settings.games_per_rollout, "games_per_rollout (the batch size)")
    opponents = tuple(spelt_out(settings.opponents, game))
    if settings.opponent_weights:
        checked_weights(settings.opponent_weights, settings.opponents, opponents)
    settings = settings.model_copy(update={"policy": policy, "opponents": opponents})
    settings.check(game)
    return settings


def with_player_counts(game: Game, settings: Settings) -> list[Game]:
    """The games that the rollouts play in turn."""
    kind: Any = type(game)
    variants = [game.options | {"num_players": count} for count in settings.player_counts]
    return [kind(**options) for options in variants] or [game]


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
    return isinstance(name, str) and "." in name


def read_settings(path: PathName, flags: Mapping[str, Any]) -> Json:
    """`flags` may name the learner whose settings they are."""
    file = checked_path("config", path)
    with reading(file, "settings"):
        settings = parse_toml(read_text(file, megabytes=1))
        learner = learner_in({**settings, **flags})
        validated(merged({}, settings) | {"learner": learner})  # So that an error names the file.
    return settings
