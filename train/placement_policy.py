"""Users' Stable-Baselines3 files name this class by its path, so it must stay here."""

from typing import Any

from runnerup.train.policies.features import FeaturePolicy


class PlacementPolicy(FeaturePolicy):
    def __init__(self, *args: Any, game_name: str, **kwargs: Any) -> None:
        super().__init__(*args, game_id=f"{game_name}-v0", features="placements", **kwargs)
        self._named = {"game_name": game_name, "game_options": self._named["game_options"]}
