"""The program in a real browser, editor, Python and git. It is the `waitscope` on the PATH."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_the_repository(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
