"""Training with Stable-Baselines3: the only part of the package that needs torch."""

try:
    from runnerup.train.trainer import train_agent
    from runnerup.train.vec_env import make_vec_env
except ModuleNotFoundError as _error:
    if _error.name not in ("torch", "stable_baselines3", "sb3_contrib"):
        raise
    raise ModuleNotFoundError(
        "training needs the train extra: run pip install '.[train]' in a clone of runnerup",
        name=_error.name,
    ) from _error

__all__ = ["make_vec_env", "train_agent"]
