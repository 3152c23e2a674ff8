"""The debugger, in a terminal, a notebook or a browser."""

from __future__ import annotations

import html
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ._program import Code, Error, Options, prepared, program, run

if TYPE_CHECKING:
    from typing import Unpack


@dataclass(frozen=True)
class Page:
    """The debugger with code inside, as one HTML file. A notebook shows it in a frame."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 640px; border: 1px solid #8886"
        return f'<iframe style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


def _place(line: int | None) -> list[str]:
    return [] if line is None else [f"--line={line}"]


def page(code: Code, line: int | None = None, **options: Unpack[Options]) -> Page:
    """What `waitscope export` writes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        run(["export", f"--output={path}", *_place(line)], code, options)
        return Page(path.read_text(encoding="utf-8"))


def debug(code: Code, line: int | None = None, **options: Unpack[Options]) -> Page | None:
    """Opens the debugger on the terminal. Without one, as in a notebook, it gives a page."""
    if not sys.stdout.isatty():
        return page(code, line, **options)
    given = prepared(code, options)
    command = [program(), *_place(line), *given.arguments]
    done = subprocess.run(command, input=given.content, stderr=subprocess.PIPE)
    if done.returncode != 0:
        raise Error(done.stderr.decode(errors="replace").strip().removeprefix("error: "))
    return None
