"""Importing this names the train extra, if it is missing."""

import importlib

try:
    for _module in (
        "torch",
        "stable_baselines3",
        "sb3_contrib",
        "tensorboard",
        "pytorch_optimizer",
    ):
        importlib.import_module(_module)
except ModuleNotFoundError as _error:
    raise ModuleNotFoundError(
        f"training needs the train extra ({_error.name} is missing): "
        "run pip install '.[train]' in a clone of runnerup",
        name=_error.name,
    ) from _error
