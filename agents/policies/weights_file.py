"""The file that holds a trained policy."""

import dataclasses
import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from runnerup.agents.policies.agent import NetworkAgent, Objective, Policy
from runnerup.agents.policies.kinds import fits_both, free_options
from runnerup.agents.policies.layered import LayeredPolicy
from runnerup.agents.policies.mixture import Mixture
from runnerup.base import checks
from runnerup.base.archives import MAX_MEGABYTES, parse_archive, write_archive
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path
from runnerup.base.reading import read_bytes, reading
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game, option_names
from runnerup.envs.core.provenance import identity_of, with_defaults

FORMAT_VERSION = 2
FILE_IN_RUN = "agent.npz"
_KEYS = [
    "format_version",
    "game",
    "game_version",
    "options",
    "fits_any",
    "policy",
    "greedy",
    "critic",
]
_OPTIONAL_KEYS = ["made_by", "held_out", "player_counts", "mixture", "sampled_steps"]
_OPTIONAL_KEYS += ["hidden_layers", "policy_kwargs"]
_IF_YOU_TRUST_IT = "If you trust it, pass --trust, or in Python runnerup.train.TrustedModel(path)"

# From a header, the arrays and the game.
_Builder: TypeAlias = Callable[[Json, dict[str, Any], Game], Policy]


def save_weights(
    path: Path,
    agent: NetworkAgent,
    game: Game,
    made_by: str,
    held_out: Sequence[str] = (),
    player_counts: Sequence[int] = (),
) -> None:
    header = {
        "format_version": FORMAT_VERSION,
        **identity_of(game),
        "fits_any": list(game.traits.random_options),
        **description_of(agent.network),
        "greedy": agent.greedy,
        **({"sampled_steps": agent.sampled_steps} if agent.sampled_steps else {}),
        "made_by": made_by,
        **({"held_out": list(held_out)} if held_out else {}),
        **({"player_counts": sorted({*player_counts})} if player_counts else {}),
    }
    write_archive(path, header, agent.network.arrays())


def description_of(policy: Policy) -> Json:
    """With its arrays, that is all of it. Those of plain layers show their own sizes."""
    architecture = policy.architecture()
    if not is_import_path(architecture["policy"]):
        architecture = {"policy": architecture["policy"]}
    critic = policy.objective and dataclasses.asdict(policy.objective)
    shares = {"mixture": [*policy.shares]} if isinstance(policy, Mixture) else {}
    return architecture | {"critic": critic} | shares


def policy_in(description: Json, arrays: dict[str, Any], game: Game, build: _Builder) -> Policy:
    """`build` makes a single network."""
    if "mixture" not in description:
        return build(description, arrays, game)
    shares = description["mixture"]
    return Mixture.from_arrays(arrays, shares, lambda own: build(description, own, game))


def objective_in(description: Json) -> Objective | None:
    if description["critic"] is None:
        return None
    stored = checks.keys("critic", description["critic"], dataclasses.asdict(Objective()))
    return Objective(
        checks.real("the critic's reward_scale", stored["reward_scale"], 1e-6, 100),
        checks.real("the critic's shaping", stored["shaping"], 0, 100),
        checks.real("the critic's gamma", stored["gamma"], 0, 1),
    )


def plain_network(header: Json, arrays: dict[str, Any], game: Game) -> Policy:
    if is_import_path(header["policy"]):
        raise ValueError(
            f"its policy is the class {checks.shown(header['policy'])}, and loading it imports "
            f"that code. {_IF_YOU_TRUST_IT}"
        )
    return LayeredPolicy.from_arrays(arrays, header["policy"], game, objective_in(header))


def read_weights(path: Path) -> bytes:
    with reading(path, "weights"):
        return read_bytes(path, MAX_MEGABYTES)


def weights_in(
    content: bytes, path: Path, game: Game, build: _Builder = plain_network
) -> NetworkAgent:
    """The agent in a file's content, if it was trained for this game and these options."""
    with reading(path, "weights"):
        if is_sb3_model(content):
            raise ValueError(
                "it is a Stable-Baselines3 model, and loading one runs whatever code it holds. "
                + _IF_YOU_TRUST_IT
            )
        header, arrays = parse_archive(content, FORMAT_VERSION)
        header = _migrated(header)
        checks.keys("the header", header, _KEYS, _OPTIONAL_KEYS)
        misfit = _misfit(header, game)
        if misfit is None:
            policy = policy_in(header, arrays, game, build)
            return agent_in(header, policy)
    raise DeclinedError(f"{path} was trained for {misfit}")


def agent_in(description: Json, policy: Policy) -> NetworkAgent:
    sampled = checks.integer("sampled_steps", description.get("sampled_steps", 0), 0, 10**9)
    return NetworkAgent(policy, checks.flag("greedy", description.get("greedy", False)), sampled)


def _migrated(header: Json) -> Json:
    return header | {"critic": None} if header["format_version"] == 1 else header


def is_sb3_model(content: bytes) -> bool:
    try:
        with reading(Path(), "a zip file"), zipfile.ZipFile(io.BytesIO(content)) as archive:
            return "policy.pth" in archive.namelist()
    except (ValueError, OSError):  # Reading it as weights will say what is wrong.
        return False


def runs_code(path: Path) -> bool:
    """Whether loading it would run code that the file holds or names."""
    if is_sb3_model(content := read_weights(path)):
        return True
    with reading(path, "weights"):
        return is_import_path(parse_archive(content, FORMAT_VERSION)[0].get("policy"))


def held_out_in(content: bytes) -> list[str]:
    try:
        with reading(Path(), "weights"):
            names = parse_archive(content, FORMAT_VERSION)[0].get("held_out", [])
            return [*map(str, checks.items("held_out", names, 0, 1000))]
    except ValueError:  # A MaskablePPO file has no header, and loading names any damage.
        return []


def _misfit(header: Json, game: Game) -> str | None:
    version = checks.integer("game_version", header["game_version"], 0, checks.MAX_SEED)
    if not checks.meant(header["game"], [game.name]) or version != game.version:
        return f"{checks.shortened(str(header['game']), 100)}-v{version}, not {game.id}"
    trained = checks.keys("options", header["options"], [], optional=option_names(game))
    fits_any = checks.items("fits_any", header["fits_any"], 0, len(trained))
    if game.traits.options_for_decisions:
        return None  # Nothing is ever decided, so any weights will do.
    make: Any = type(game)
    trained = with_defaults(game, trained)
    for key, value in game.options.items():
        if trained[key] == value or key in free_options(header["policy"], game):
            continue
        if key == "num_players" and (
            value in checks.items("player_counts", header.get("player_counts", []), 0, 100)
            or fits_both(header["policy"], make(**trained), game)
        ):
            continue
        as_trained, as_asked = (f"{key}={checks.shown(each)}" for each in (trained[key], value))
        if key not in fits_any:
            return f"{as_trained}, not {as_asked}"
        if make(**trained).observation_size != game.observation_size:
            return f"any {key} as long as {as_trained} makes, but not this one"
    return None
