"""Run the tests with each dependency at the lowest version that pyproject.toml allows.

python3.11 scripts/check_lowest.py [PYTEST ARGUMENTS]
"""

import re
import sys

from venvs import EXTRAS, KNOWN_GOOD, PROJECT, ROOT, Venv


def lowest_pins() -> list[str]:
    for_users = [line for extra, lines in EXTRAS.items() if extra != "dev" for line in lines]
    floors = dict(map(name_and_floor, [*PROJECT["dependencies"], *for_users]))
    # An old torch comes with gigabytes of CUDA libraries, so it alone stays as it is.
    floors["torch"] = dict(re.findall(r"(.+)==(.+)", KNOWN_GOOD.read_text()))["torch"]
    return [f"{name}=={version}" for name, version in floors.items()]


def name_and_floor(requirement: str) -> tuple[str, str]:
    if not (found := re.match(r"([\w.-]+)[^;]*?>=\s*([\w.]+)", requirement)):
        raise SystemExit(f"pyproject.toml gives no lowest version in {requirement!r}")
    return found[1], found[2]


def main() -> int:
    running = f"{sys.version_info.major}.{sys.version_info.minor}"
    if PROJECT["requires-python"] != f">={running}":
        raise SystemExit(f"use the lowest Python in {PROJECT['requires-python']}, not {running}")
    lowest = Venv(ROOT / ".venvs" / "lowest")
    lowest.install("--editable", f"{ROOT}[{','.join(EXTRAS)}]", *lowest_pins())
    return lowest.run_the_tests(*sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
