"""Start Ray as a user would and run commands on it. Only ever run this with loopback alone."""

import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

PORT = 6379
QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
HEAD = (
    f"start --head --block --node-ip-address 127.0.0.1 --port {PORT} --num-cpus 2 "
    "--include-dashboard false --disable-usage-stats --object-store-memory 100000000"
)


def error_of(agent, out, **environment):
    command = "benchmark why_first --option stages=1 --deals 70 --ray 127.0.0.1:6379 --agents"
    words = [sys.executable, "-m", "runnerup", *command.split(), agent, "heuristic", "random"]
    done = subprocess.run(
        [*words, "--out", out], capture_output=True, text=True, env=os.environ | environment
    )
    return done.stderr if done.returncode else ""


def main():
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    os.environ.update(QUIET, PYTHONUNBUFFERED="1", RAY_AUTH_TOKEN=secrets.token_hex(32))
    said = {"absent": error_of("random", "absent")}
    with tempfile.TemporaryDirectory(dir="/tmp") as elsewhere, Path("ray.log").open("w") as log:
        ray = [Path(sys.executable).with_name("ray"), *HEAD.split(), "--temp-dir", elsewhere]
        head = psutil.Popen(ray, cwd=elsewhere, stdout=log, stderr=log, start_new_session=True)
        try:
            while "Ray runtime started" not in Path("ray.log").read_text():
                assert head.poll() is None, Path("ray.log").read_text()
                time.sleep(0.2)
            said["no token"] = error_of("random", "no token", RAY_AUTH_TOKEN="", HOME=elsewhere)
            Path("life-1").touch()
            for name in ("numba", "scipy", "pydantic"):  # Workers import these after they start.
                Path(f"{name}.py").write_text("raise SystemExit('it was run')")
            said["mortal"] = error_of("players:Mortal", "mortal")
            Path("broken").touch()
            said["fragile"] = error_of("players:Fragile", "fragile")
        finally:
            stop(head)
    Path("said.json").write_text(json.dumps(said))


def stop(head):
    family = [*head.children(recursive=True), head] if head.poll() is None else []
    for process in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(family, timeout=5)


if __name__ == "__main__":
    main()
