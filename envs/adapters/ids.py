"""A game's ids in the registries of Gymnasium and PettingZoo."""

import gymnasium
import pettingzoo

_MAKERS = "runnerup.registry"


def register_ids(game_id: str) -> None:
    env_id, kwargs = f"runnerup/{game_id}", {"game": game_id}
    if env_id in gymnasium.registry:
        return
    gymnasium.register(
        env_id,
        entry_point=f"{_MAKERS}:gym_env",
        vector_entry_point=f"{_MAKERS}:gym_vector_env",
        kwargs=kwargs,
    )
    if hasattr(pettingzoo, "register"):  # From PettingZoo 1.27 on.
        pettingzoo.register("aec", env_id, f"{_MAKERS}:env", kwargs=kwargs)
        pettingzoo.register("parallel", env_id, f"{_MAKERS}:parallel_env", kwargs=kwargs)
