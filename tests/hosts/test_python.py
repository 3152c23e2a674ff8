from pathlib import Path
from types import SimpleNamespace

import pytest
import waitscope

WEAK = Path("samples/too_weak.s")


def test_every_kind_of_input_gives_the_same_finding():
    kernel = SimpleNamespace(asm={"amdgcn": WEAK.read_text()}, metadata=SimpleNamespace(shared=0))
    for code in [WEAK, str(WEAK), WEAK.read_text(), WEAK.read_bytes(), kernel]:
        report = waitscope.check(code)
        found = [(it.line, it.severity, it.rule, it.producer_line) for it in report.findings]
        assert (bool(report), found) == (False, [(6, "error", "vmem.read-after-load", 4)])


def test_options_reach_the_program():
    code = "ds_read_b32 v1, v0\ns_waitcnt lgkmcnt(N)\nv_mov_b32 v2, v1\ns_endpgm\n"
    passed = [waitscope.check(code, target="gfx942", defsym={"N": n}).passed for n in (0, 1)]
    assert passed == [True, False]
    with pytest.raises(TypeError, match="traget"):
        waitscope.check(code, traget="gfx942")


def test_explanations_have_verdicts():
    assert [(it.line, it.verdict) for it in waitscope.explain(WEAK)] == [(5, "too-weak")]


def test_bad_input_raises_the_programs_message():
    with pytest.raises(waitscope.Error, match=":1:1: no form"):
        waitscope.check("v_mov_b32 v0\n", target="gfx942")
    with pytest.raises(waitscope.Error, match="-missing.s"):
        waitscope.check("-missing.s")
    with pytest.raises(waitscope.Error, match="no kernel compiled for an AMD GPU"):
        waitscope.check(SimpleNamespace(asm={"ptx": ""}))


def test_without_a_terminal_the_debugger_is_a_page():
    assert waitscope.debug(WEAK, line=5)._repr_html_().startswith("<iframe")
