"""Run a command in a network namespace that has nothing but loopback.

    python tests/loopback.py COMMAND...

Ray and browsers probe outside addresses unasked. In here they can reach none.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

UNSHARE = ["unshare", "--map-root-user", "--net"]
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def is_available():
    if shutil.which(UNSHARE[0]) is None:
        return False
    return subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0


def confined(command):
    """The command line that runs `command` with loopback alone."""
    return [*UNSHARE, sys.executable, __file__, "--inside", *map(str, command)]


def main(arguments):
    if arguments[0] == "--inside":
        with socket.socket() as handle:
            fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        command = arguments[1:]
    else:
        command = confined(arguments)
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
