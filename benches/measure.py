"""Times the real binary: as a command, and as the debugger on a pseudo-terminal."""

import os
import re
import select
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

ROUNDS = 3
SCREEN = (50, 200)
PATIENCE_SECONDS = 60
# Each frame ends by hiding the cursor, or by placing it in a prompt.
FRAME_END = re.compile(rb"\x1b\[\?25(l|h\x1b\[\d+;\d+H)$")
# In the footer, once the code or the list of functions is on the screen.
READY = b"help|close"


class Cost(NamedTuple):
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.mib:.0f} MiB"


def best(run: Callable[[], Cost], rounds: int = ROUNDS) -> Cost:
    return min(run() for _ in range(rounds))


def command(words: Command, output: Path = Path(os.devnull)) -> Cost:
    """A child of Python would count Python's own memory as its peak, so GNU time starts it."""
    with tempfile.NamedTemporaryFile("r") as peak, output.open("wb") as out:
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-qf%M", "-o", peak.name, *words], stdout=out)
        seconds = time.perf_counter() - start
        # `check` exits with 1 when it has found an error. `insert` exits with 2, once its work is
        # done, if that takes a branch out of its range.
        if done.returncode > (2 if "insert" in words else 1):
            raise subprocess.CalledProcessError(done.returncode, words)
        return Cost(seconds, int(peak.read()) / 1024)


class Debugger:
    """Starts one, and waits for the first frame that shows the code."""

    def __init__(self, words: Command) -> None:
        self.terminal, theirs = os.openpty()
        termios.tcsetwinsize(theirs, SCREEN)
        start = time.perf_counter()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *words],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm-256color"},
        )
        os.close(theirs)
        self.frame(READY)
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.first_frame = Cost(seconds, int(status.split("VmHWM:")[1].split()[0]) / 1024)

    def __enter__(self) -> "Debugger":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def frame(self, showing: bytes = b"") -> None:
        output = b""
        while not (re.search(showing, output) and FRAME_END.search(output)):
            if not select.select([self.terminal], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError(f"no frame after {output[-200:]!r}")
            output += os.read(self.terminal, 1 << 16)

    def press(self, key: str) -> float:
        """The seconds until the whole frame that answers it has arrived."""
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        self.frame()
        return time.perf_counter() - start


def first_frame(words: Command) -> Cost:
    with Debugger(words) as debugger:
        return debugger.first_frame
