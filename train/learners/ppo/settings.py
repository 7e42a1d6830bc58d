"""PPO's own settings. Games' recipes are checked against them, so they need no torch."""

from typing import Annotated, Any

from pydantic import AfterValidator, model_validator

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path
from runnerup.base.validation import THE_VALUE, Between
from runnerup.envs.core.game import Game
from runnerup.train.settings import (
    ADAM,
    BatchSize,
    Class,
    Decay,
    Epochs,
    Keywords,
    Optimizer,
    Settings,
    Share,
    Weight,
    setting,
)


def _with_sound_stock_keywords(keywords: Json) -> Json:
    """MaskablePPO itself would take any value, and fail on it only in its first update."""
    for name in ("clip_range_vf", "target_kl"):
        value = keywords.get(name)
        if value is not None and not is_import_path(value):
            checks.real(f"{THE_VALUE}.{name}", value, 1e-9, 1e9)
    checks.flag(f"{THE_VALUE}.normalize_advantage", keywords.get("normalize_advantage", True))
    return keywords


class PPOSettings(Settings):
    algorithm: Class = setting("", "a subclass of MaskablePPO, as `module:name`")
    algorithm_kwargs: Annotated[Keywords, AfterValidator(_with_sound_stock_keywords)] = setting(
        {}, "further keywords for it, or for MaskablePPO"
    )
    batch_size: BatchSize = setting(2048, "the decisions in a minibatch")
    n_epochs: Epochs = setting(2, "the passes over each rollout")
    optimizer: Optimizer = setting(
        ADAM, "`adam`, or `soap`: Adam in the eigenbasis of Shampoo's preconditioner"
    )
    learning_rate: Share = setting(2e-3, "at the start; it falls linearly to 0")
    warmup_rollouts: Annotated[int, Between(0, 10**9)] = setting(
        0, "the learning rate rises linearly over this many first rollouts"
    )
    ent_coef: Weight = setting(0.01, "the weight of the entropy bonus, at the start")
    ent_decay: Decay = setting(1.0, "`ent_coef` falls geometrically to this share of itself")
    magnet_coef: Weight = setting(
        0.0, "the weight of a KL penalty toward a moving average of the policy's weights"
    )
    magnet_rate: Share = setting(0.05, "how far that average moves after each rollout")
    magnet_travel: Weight = setting(
        0.0, "if set, it replaces `magnet_rate`: those shares add up to this in a run of any length"
    )
    max_grad_norm: Annotated[float, Between(1e-9, 1e9)] = setting(
        0.5, "each minibatch's gradient is clipped to this norm"
    )
    vf_coef: Weight = setting(0.5, "the weight of the value loss")
    clip_range: Weight = setting(0.2, "PPO's clipping range")
    gae_lambda: Share = setting(0.8, "GAE's lambda, for each of a seat's own decisions")
    gamma: Share = setting(1.0, "the discount, for each of a seat's own decisions")
    teacher_learning_rate: Share = setting(3e-3, "the learning rate while it imitates a teacher")

    @model_validator(mode="before")
    @classmethod
    def _with_clipping_as_a_setting(cls, values: Json) -> Json:
        """Stored configs have it among the algorithm's keywords."""
        keywords: Any = values.get("algorithm_kwargs")
        if not (isinstance(keywords, dict) and "max_grad_norm" in keywords):
            return values
        others = dict(keywords)
        stored = {"max_grad_norm": others.pop("max_grad_norm")}
        return stored | values | {"algorithm_kwargs": others}

    @classmethod
    def from_recipe(cls, recipe: Json, given: Json) -> Json:
        """A user's algorithm has a loss of its own, and a user's rate must not be replaced."""
        if "magnet_rate" in given and "magnet_travel" in recipe:
            recipe = recipe | {"magnet_travel": 0}
        return recipe | {"magnet_coef": 0} if given.get("algorithm") else recipe

    def check(self, game: Game) -> None:
        if self.algorithm and not is_import_path(self.algorithm):
            raise ValueError(f"algorithm must be module:name, not {checks.shown(self.algorithm)}")
        if self.algorithm and self.player_counts:
            raise ValueError("player_counts needs the stock algorithm, so leave algorithm out")
        if self.workers > 1 and self.algorithm_kwargs.get("target_kl"):
            raise ValueError("target_kl would stop each worker at another step, so use one worker")
        if self.algorithm and self.magnet_coef:
            raise ValueError("magnet_coef is for our own algorithm, so leave it or algorithm out")
