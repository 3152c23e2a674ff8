"""Running the program on any kind of input."""

import os
import shutil
import subprocess
import sysconfig
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypedDict

UNUSABLE = 2


class Error(Exception):
    """The input could not be used. The message names the place and the cause."""


class CompiledKernel(Protocol):
    """What Triton's `compile`, and the launch of a kernel, return."""

    @property
    def asm(self) -> Mapping[str, Any]: ...

    @property
    def metadata(self) -> Any: ...


Code: TypeAlias = str | bytes | os.PathLike[str] | CompiledKernel
"""A string is the code itself if it has a line break, and otherwise a path."""


class Options(TypedDict, total=False):
    """As the program's options of these names."""

    target: str
    function: str
    policy: str
    workgroup: int | Sequence[int]
    lds: int
    defsym: Mapping[str, int]
    include: Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class Input:
    arguments: list[str]
    content: bytes | None


def program() -> str:
    """The one that was installed with this module, whether or not its environment is active."""
    schemes = [sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")]
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes] + os.get_exec_path()
    found = shutil.which("waitscope", path=os.pathsep.join(folders))
    if found is None:
        raise Error("the waitscope program is not installed")
    return found


def _flags(options: Options) -> list[str]:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"there is no option {unknown[0]!r}")
    plain = ("target", "function", "policy", "lds")
    flags = [f"--{name}={value}" for name, value in options.items() if name in plain]
    if (size := options.get("workgroup")) is not None:
        sides = [size] if isinstance(size, int) else size
        flags.append("--workgroup=" + ",".join(map(str, sides)))
    flags += [f"--defsym={name}={value}" for name, value in options.get("defsym", {}).items()]
    return flags + [f"-I={os.fspath(folder)}" for folder in options.get("include", [])]


def prepared(code: Code, options: Options) -> Input:
    if isinstance(code, str) and "\n" in code:
        code = code.encode()
    if isinstance(code, str | os.PathLike):
        return Input([*_flags(options), "--", os.fspath(code)], None)
    if isinstance(code, bytes):
        return Input([*_flags(options), "-"], code)
    if "amdgcn" not in getattr(code, "asm", {}):
        raise Error(f"this {type(code).__name__} is no code, and no kernel compiled for an AMD GPU")
    # Triton sizes LDS at the launch, so its assembly does not say how much there is.
    sized: Options = {"lds": code.metadata.shared}
    return Input([*_flags(sized | options), "-"], code.asm["amdgcn"].encode())


def run(command: list[str], code: Code, options: Options) -> subprocess.CompletedProcess[bytes]:
    given = prepared(code, options)
    done = subprocess.run(
        [program(), *command, *given.arguments],
        input=given.content or b"",
        capture_output=True,
        env=os.environ | {"NO_COLOR": "1"},
    )
    if not 0 <= done.returncode < UNUSABLE:
        message = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
        raise Error(message or f"waitscope ended with status {done.returncode}")
    return done
