use crate::engine;
use crate::engine::{Cause, Settings};
use crate::load::{Options, from_bytes};
use crate::rewrite::{Edited, Edits};

/// The relaxed text, and how many removals `check` advises. `|` ends a line.
fn relaxed(target: &str, text: &str) -> (String, usize) {
    let options = Options { target: Some(target.into()), ..Options::default() };
    let program = from_bytes("k.s", text.replace('|', "\n").as_bytes(), &options).unwrap().program;
    let (functions, settings) = (program.functions.iter(), Settings::default());
    let edits = functions.clone().map(|function| {
        Edits::of(&engine::insert(function, Settings { relax: true, ..settings })).unwrap()
    });
    let bytes = Edited::by_listing(edits).unwrap()[0].pieces().collect::<Vec<_>>().concat();
    let findings = functions.flat_map(|function| engine::analyse(function, settings).findings);
    let advised = findings.filter(|finding| matches!(finding.cause, Cause::Excess)).count();
    (String::from_utf8(bytes).unwrap().replace('\n', "|"), advised)
}

#[test]
fn nothing_is_removed_or_advised_on_an_assumption() {
    let idle = "v_mov_b32 v0, 0|s_waitcnt vmcnt(0)|s_nop 1|v_mov_b32 v1, 0";
    let bare = "k: v_mov_b32 v0, 0|v_mov_b32 v1, 0|s_endpgm";
    assert_eq!(relaxed("gfx900", &format!("k: {idle}|s_endpgm")), (bare.into(), 2));
    for (target, text) in [
        ("gfx900", "k: s_swappc_b64 s[8:9], s[4:5]|IDLE|s_endpgm"),
        ("gfx900", ".type f,@function|k: s_call_b64 s[8:9], f|s_endpgm|f: IDLE|s_setpc_b64 s[8:9]"),
        ("gfx900", "k: IDLE|s_setpc_b64 s[8:9]"),
        ("gfx900", "k: IDLE|s_cbranch_scc0 .Lgone|s_endpgm"),
        ("gfx900", ".type g,@function|k: IDLE|g: IDLE|s_endpgm"),
        ("gfx900", "k: IDLE"),
        ("gfx900", "k: s_swappc_b64 s[30:31], s[4:5]|IDLE|s_endpgm"),
        ("gfx900", "k: s_endpgm|.Lunreached: IDLE|s_endpgm"),
        ("gfx900", ".type f,@function|f: s_waitcnt 0|s_endpgm"),
        ("gfx900", "f: s_waitcnt 0|v_readfirstlane_b32 s0, v0|s_nop 4|s_setpc_b64 s[30:31]"),
        ("gfx900", "k:|.ifdef BIG|global_load_dword v1, v0, s[0:1]|.endif|IDLE|s_endpgm"),
        ("gfx900", ".macro m|v_mov_b32 v2, 0|.endm|k: m|IDLE|s_endpgm"),
        ("gfx900", "k:|.rept 2|IDLE|.endr|s_endpgm"),
        ("gfx900", "k: IDLE|v_future v3, v1|s_endpgm"),
        ("gfx900", "k: s_setvskip s8, 0|IDLE|s_endpgm"),
        ("gfx900", "k: s_setreg_b32 hwreg(HW_REG_MODE, 28, 1), s8|s_nop 1|IDLE|s_endpgm"),
        ("gfx1200", "k: s_setreg_imm32_b32 hwreg(26, 0, 2), 2|s_wait_alu 0xffe3|s_nop 0|s_endpgm"),
    ] {
        let text = text.replace("IDLE", idle);
        assert_eq!(relaxed(target, &text), (text, 0));
    }
}

#[test]
fn a_wait_that_fills_a_wait_state_is_not_traded_for_a_nop() {
    let text = "k: s_mov_b32 m0, s0|s_waitcnt vmcnt(0)|s_movrels_b32 s1, s2|s_endpgm";
    assert_eq!(relaxed("gfx900", text).0, text);
    let padded = text.replace("|s_movrels", "|s_nop 3|s_movrels");
    assert_eq!(relaxed("gfx900", &padded).0, text.replace("s_waitcnt vmcnt(0)", "s_nop 0"));
}
