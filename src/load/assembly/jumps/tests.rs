use itertools::Itertools;

use crate::flow::Function;
use crate::load::{Options, from_bytes};

/// For each function, how it is entered and the lines that are not followed. `|` ends a line.
fn survey(text: &str) -> String {
    let options = Options { target: Some("gfx900".into()), ..Options::default() };
    let loaded = from_bytes("k.s", text.replace('|', "\n").as_bytes(), &options).unwrap();
    assert_eq!(loaded.failures(), [""; 0]);
    let describe = |function: &Function| {
        let attributes = &function.attributes;
        let line = |at: usize| function.instructions[at].origin.line;
        let ways =
            attributes.unfollowed.iter().map(|it| format!("{}:{:?}", line(it.at.index()), it.way));
        let marks = [(!attributes.is_entry, "callable"), (attributes.has_other_entries, "entered")];
        let marks = marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.to_owned());
        [function.name.clone()].into_iter().chain(marks).chain(ways).join(" ")
    };
    loaded.program.functions.iter().map(describe).join("; ")
}

const ADDRESS: &str =
    "s_getpc_b64 s[4:5]|s_add_u32 s4, s4, f@rel32@lo+4|s_addc_u32 s5, s5, f@rel32@hi+12";

#[test]
fn what_keeps_the_calling_convention_needs_no_following() {
    let call = format!("k: {ADDRESS}|s_swappc_b64 s[30:31], s[4:5]|s_endpgm");
    for (text, expected) in [
        (call.clone(), "k"),
        (format!("{call}|f: s_waitcnt 0|s_setpc_b64 s[30:31]"), "k; f callable"),
        (format!("{call}|f: s_waitcnt 0|s_endpgm"), "k; f callable"),
        ("k: s_swappc_b64 s[30:31], s[8:9]|s_endpgm".into(), "k"),
        (format!("g: s_waitcnt 0|{ADDRESS}|s_setpc_b64 s[4:5]"), "g callable"),
        ("g: s_waitcnt 0|s_setpc_b64 s[8:9]".into(), "g callable"),
        (".type f,@function|.type g,@function|f: v_nop|.Lfunc_end0:|g: s_endpgm".into(), "f; g"),
    ] {
        assert_eq!(survey(&text), expected, "{text}");
    }
}

#[test]
fn long_branches_stay_in_their_function() {
    for text in [
        "k: s_getpc_b64 s[4:5]|.Lp: s_add_u32 s4, s4, (.Lx-.Lp)&4294967295|\
         s_addc_u32 s5, s5, (.Lx-.Lp)>>32|s_setpc_b64 s[4:5]|.Lx: s_endpgm",
        "k: v_nop|s_getpc_b64 s[4:5]|s_sub_u32 s4, s4, lit(8)|s_subb_u32 s5, s5, 0|s_setpc_b64 s[4:5]",
        "k: s_getpc_b64 s[4:5]|s_add_u32 s6, far, 4|s_cmp_ge_i32 s6, 0|s_cbranch_scc1 on|\
         s_abs_i32 s6, s6|s_sub_u32 s4, s4, s6|s_subb_u32 s5, s5, 0|s_setpc_b64 s[4:5]|\
         on: s_add_u32 s4, s4, s6|s_addc_u32 s5, s5, 0|s_setpc_b64 s[4:5]|far: s_endpgm",
        "k: s_cbranch_scc0 .|s_endpgm",
        "k: s_cbranch_scc0 1|.p2align 3|v_nop|s_endpgm",
    ] {
        assert_eq!(survey(text), "k", "{text}");
    }
}

#[test]
fn every_other_way_out_is_recorded() {
    for (text, expected) in [
        ("k: s_cbranch_scc1 .Lgone|s_branch 9", "k 1:MissingGoal 2:MissingGoal"),
        ("k: s_branch 1|v_mov_b32 v0, 1234|s_endpgm", "k 1:MissingGoal"),
        ("k: s_setpc_b64 s[4:5]|g: s_endpgm", "k 1:UnknownPlace; g entered"),
        ("k: s_cbranch_join s4|s_endpgm", "k 1:UnknownPlace"),
        ("g: s_waitcnt 0|s_setpc_b64 s[8:9]|.Lcase: s_endpgm", "g callable 2:UnknownPlace"),
        (
            "k: s_getpc_b64 s[4:5]|s_add_u32 s4, s4, 12|s_add_u32 s4, s4, s6|s_setpc_b64 s[4:5]|s_endpgm",
            "k 4:UnknownPlace",
        ),
        (
            "f: s_setpc_b64 s[8:9]|k: s_swappc_b64 s[8:9], s[4:5]|s_endpgm",
            "f entered; k 2:Subroutine",
        ),
        (
            "k: s_call_b64 s[8:9], .Lf|s_endpgm|.Lf: s_not_b32 s8, s8|s_mov_b64 s[4:5], s[8:9]|s_setpc_b64 s[4:5]",
            "k 5:UnknownPlace",
        ),
        ("k: s_setpc_b64 s[60:61]|.amdhsa_kernel k|.end_amdhsa_kernel", "k 1:UnknownPlace"),
        ("k: v_nop|g: s_endpgm|.amdhsa_kernel g|.end_amdhsa_kernel", "k 1:FallThrough; g entered"),
    ] {
        assert_eq!(survey(text), expected, "{text}");
    }
}

#[test]
fn what_a_function_comes_to_is_a_part_of_it() {
    for (text, expected) in [
        ("k: s_call_b64 s[8:9], 1|s_endpgm|s_setpc_b64 s[8:9]", "k"),
        ("k: s_call_b64 s[30:31], .Lf|s_endpgm|.Lf: s_setpc_b64 s[30:31]", "k"),
        ("k: s_call_b64 s[8:9], f|s_endpgm|f: s_setpc_b64 s[8:9]", "k"),
        ("f: s_setpc_b64 s[8:9]|k: s_call_b64 s[8:9], f|s_endpgm", "k"),
        (
            "k: s_call_b64 s[30:31], f|s_endpgm|f: s_waitcnt 0|ds_read_b32 v0, v1|s_setpc_b64 s[30:31]",
            "k",
        ),
        (".type g,@function|k: v_nop|g: s_endpgm", "k entered; g entered"),
        (".type g,@function|k: s_branch .Lx|g: v_nop|.Lx: s_endpgm", "k entered; g entered"),
    ] {
        assert_eq!(survey(text), expected, "{text}");
    }
}

#[test]
fn a_call_that_is_not_linked_yet_does_not_lead_back_to_its_own_address() {
    let text = "k: s_getpc_b64 s[4:5]|s_add_u32 s4, s4, 0|s_addc_u32 s5, s5, 0|\
                s_swappc_b64 s[30:31], s[4:5]|s_swappc_b64 s[30:31], s[4:5]|s_endpgm";
    let options = Options { target: Some("gfx900".into()), ..Options::default() };
    let loaded = from_bytes("k.s", text.replace('|', "\n").as_bytes(), &options).unwrap();
    assert_eq!(loaded.program.functions[0].cfg.loops().iter().len(), 0);
}
