"""Run the tests on a new Python, with the newest release of each dependency and no torch.

python3.14 scripts/check_newest.py [PYTEST ARGUMENTS]
"""

import sys

from venvs import EXTRAS, ROOT, Venv


def main() -> int:
    extras = ",".join(extra for extra in EXTRAS if extra != "train")
    newest = Venv(ROOT / ".venvs" / "newest")
    newest.install("--editable", f"{ROOT}[{extras}]")
    return newest.run_the_tests("-p", "scripts.without_torch", *sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
