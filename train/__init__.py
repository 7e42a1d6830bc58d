"""Training with Stable-Baselines3: the only part of the package that needs torch."""

try:
    from runnerup.train.runs.folder import load_model, resume_training, train_agent
    from runnerup.train.sb3.trusted import TrustedModel
    from runnerup.train.sb3.vec_env import make_vec_env
except ModuleNotFoundError as _error:
    if str(_error.name).partition(".")[0] == "runnerup":
        raise
    raise ModuleNotFoundError(
        f"training needs the train extra ({_error.name} is missing): "
        "run pip install '.[train]' in a clone of runnerup",
        name=_error.name,
    ) from _error

__all__ = ["TrustedModel", "load_model", "make_vec_env", "resume_training", "train_agent"]
