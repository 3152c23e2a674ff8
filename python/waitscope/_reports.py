"""The reports of `check` and `explain`. Their fields are those of the program's JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal

from ._program import Code, Options, run

if TYPE_CHECKING:
    from typing import Unpack


@dataclass(frozen=True)
class Finding:
    """An instruction that comes too early, does too much, or could not be judged."""

    file: str
    function: str
    target: str
    line: int
    severity: Literal["error", "warning", "note"]
    rule: str
    message: str
    details: list[str]
    fix: str | None
    producer_line: int | None
    source: str | None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.message} [{self.rule}]"


@dataclass(frozen=True)
class Report:
    """`passed` is false after an error, and where some of the code could not be judged."""

    passed: bool
    instructions: int
    findings: list[Finding]
    lds: list[tuple[str, str]]
    """Each function with its verdict: `race-free`, `race`, `undecided` or `unused`."""

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class Explanation:
    """Why a wait or a NOP is there, or has to be."""

    function: str
    line: int
    text: str
    inserted: bool
    verdict: str
    message: str
    estimated_cycles: int


def _own(kind: type[Finding | Explanation], record: dict[str, Any]) -> dict[str, Any]:
    return {field.name: record[field.name] for field in fields(kind)}


def check(code: Code, **options: Unpack[Options]) -> Report:
    """Finds missing and needless waits and NOPs, and races. A path may be a folder."""
    done = run(["check", "--format=json"], code, options)
    report = json.loads(done.stdout)
    return Report(
        passed=done.returncode == 0,
        instructions=report["instructions"],
        findings=[Finding(**_own(Finding, each)) for each in report["findings"]],
        lds=[(each["function"], each["lds"]) for each in report["functions"]],
    )


def explain(code: Code, **options: Unpack[Options]) -> list[Explanation]:
    """Every wait and NOP, from the top."""
    waits = json.loads(run(["explain", "--format=json"], code, options).stdout)["waits"]
    return [Explanation(**_own(Explanation, each)) for each in waits if not each["removed"]]
