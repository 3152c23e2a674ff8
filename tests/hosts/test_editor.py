import json
import subprocess

KERNEL = """\
.include "fetch.inc"
fetch v1
global_load_dword v2, v0, s[2:3]
s_waitcnt vmcnt(1)
/* größe 😀 */ v_add_f32 v3, v1, v2
fetch v4
v_mov_b32 v5, v4
ds_read_b32 v6, v0
v_mov_b32 v7, v6
s_endpgm
"""
STRICT = """\
global_load_dword v1, v0, s[0:1]
global_load_dword v2, v0, s[2:3]
s_waitcnt vmcnt(0) ; for v1
v_mov_b32 v3, v1
s_nop 7
s_endpgm
"""


def test_neovim_shows_findings_and_takes_the_fixes(tmp_path):
    folder = tmp_path / "mit ä und #"
    (folder / "inc").mkdir(parents=True)
    (folder / "waitscope.toml").write_text('target = "gfx900:xnack-"\ninclude = ["inc"]\n')
    macro = ".macro fetch to\nglobal_load_dword \\to, v0, s[0:1]\n.endm\n"
    (folder / "inc/fetch.inc").write_text(macro)
    (folder / "k.s").write_text(KERNEL)
    (folder / "strict.s").write_text(STRICT, newline="\r\n")
    editor = ["nvim", "--clean", "--headless", "-n", "-l", "tests/hosts/neovim.lua"]
    done = subprocess.run(
        [*editor, folder / "k.s", folder / "strict.s"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)

    assert said["opened"] == [
        [5, "vmem.read-after-load", "v_add_f32 v3, v1, v2", "k.s:3"],
        [7, "vmem.read-after-load", "v_mov_b32 v5, v4", "k.s:6"],
        [9, "lds.read-after-load", "v_mov_b32 v7, v6", "k.s:8"],
    ]
    assert said["hover"].startswith("too-weak") and "line 3 global_load_dword v2" in said["hover"]
    assert (said["hint"], said["cause"]) == ("too-weak · 2 on vmcnt", 3)
    assert [line for line, *_ in said["half_typed"]] == [1, 6, 8, 10]
    assert [line for line, *_ in said["fixed"]] == [1]
    expected = (
        KERNEL.replace("vmcnt(1)", "vmcnt(0)")
        .replace("v_mov_b32 v5", "s_waitcnt vmcnt(0)\nv_mov_b32 v5")
        .replace("v7, v6", "v7, v6 ; waitscope: allow lds.read-after-load")
    )
    assert said["text"] == ["v_add_f32 v9, ", *expected.splitlines()]
    assert said["relaxed"] == ["s_waitcnt vmcnt(1) ; for v1", "v_mov_b32 v3, v1", "s_endpgm"]
