use crate::flow::{BlockId, Draft, InstrId, Patch, Place};
use crate::ir::Synthetic;
use crate::isa::{Register, Role};
use crate::load;
use crate::load::Options;
use crate::rewrite::rewrite;

fn edited(target: &str, text: &str, edit: impl Fn(&mut Draft<'_>)) -> String {
    let options = Options { target: Some(target.into()), ..Options::default() };
    let program = load::from_bytes("k.s", text.as_bytes(), &options).unwrap().program;
    let mut draft = Draft::new(&program.functions[0]);
    edit(&mut draft);
    match rewrite(&draft) {
        Ok(bytes) => String::from_utf8(bytes).unwrap(),
        Err(refusal) => refusal.to_string(),
    }
}

/// With `s_nop 7` before each of the instructions that have these numbers.
fn with_nops(target: &str, text: &str, before: &[u32]) -> String {
    edited(target, text, |draft| {
        for id in before {
            draft.insert(Place::Before(InstrId(*id)), Synthetic::Nop(8));
        }
    })
}

#[test]
fn a_new_line_looks_like_its_neighbours() {
    assert_eq!(
        with_nops("gfx900", "\u{feff}\tv_nop ; a\r\ntop: s_branch top\r\n", &[0, 1]),
        "\u{feff}\ts_nop 7\r\n\tv_nop ; a\r\ntop: s_nop 7\r\n     s_branch top\r\n"
    );
}

#[test]
fn the_end_of_a_block_is_after_its_comments_and_before_the_next_label() {
    let at_end = |text| {
        edited("gfx900", text, |draft| {
            _ = draft.insert(Place::End(BlockId::ENTRY), Synthetic::VNop)
        })
    };
    assert_eq!(
        at_end("  s_nop 0 /* a\nb */\nx:\n  s_branch x"),
        "  s_nop 0 /* a\nb */\n  v_nop\nx:\n  s_branch x"
    );
    assert_eq!(at_end("x:\n  s_branch x"), "  v_nop\nx:\n  s_branch x");
}

#[test]
fn a_distance_is_corrected_across_a_negative_real_and_in_a_symbol() {
    let code = |call: &str, nop: &str| {
        format!("N = 1\ns_call_b64 s[0:1] {call}\n{nop}v_mov_b32 v0, -0.5\ns_endpgm\n")
    };
    assert_eq!(with_nops("gfx900", &code("N", ""), &[1]), code("N+1", "s_nop 7\n"));
}

#[test]
fn a_clause_ends_before_what_is_inserted_into_it() {
    let load = "global_load_b32 v0, v1, s[0:1]\n";
    let text = format!("s_clause 0x2\n{}", load.repeat(3));
    assert_eq!(
        with_nops("gfx1100", &text, &[3]),
        format!("s_clause 0x1\n{load}{load}s_nop 7\n{load}")
    );
    assert_eq!(with_nops("gfx1100", &text, &[2]), format!("{load}s_nop 7\n{load}{load}"));
}

#[test]
fn a_delay_hint_keeps_pointing_at_its_second_instruction() {
    let text = "s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(SALU_CYCLE_1)\n"
        .to_owned()
        + &"v_nop\n".repeat(5);
    let hint =
        |before: &[u32]| with_nops("gfx1100", &text, before).lines().next().unwrap().to_owned();
    assert_eq!(
        hint(&[2]),
        "s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_4) | instid1(SALU_CYCLE_1)"
    );
    assert_eq!(hint(&[2, 5]), "s_delay_alu instid0(VALU_DEP_1)");
}

#[test]
fn numeric_branches_keep_their_goals() {
    let text =
        "back = -5\ns_cbranch_scc0 2\nv_mov_b32 v0, 1234\ns_cbranch_scc1 65532\ns_branch back";
    assert_eq!(
        with_nops("gfx900", text, &[1, 2]),
        "back = -5\ns_cbranch_scc0 3\ns_nop 7\nv_mov_b32 v0, 1234\ns_nop 7\ns_cbranch_scc1 65530\ns_branch back-2"
    );
    let without_nop =
        edited("gfx900", "s_branch 1\ns_nop 0\ns_endpgm", |draft| draft.remove(InstrId(1)));
    assert_eq!(without_nop, "s_branch 0\ns_endpgm");
}

#[test]
fn offsets_from_the_program_counter_grow_with_the_code() {
    let text =
        "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, f@rel32@lo+4\ns_addc_u32 s1, s1, f@rel32@hi+12";
    assert_eq!(
        with_nops("gfx1200", text, &[1, 2]),
        "s_getpc_b64 s[0:1]\ns_nop 7\ns_add_u32 s0, s0, f@rel32@lo+8\ns_nop 7\ns_addc_u32 s1, s1, f@rel32@hi+20"
    );
}

#[test]
fn one_operand_is_rewritten_in_place() {
    let shifted =
        edited("gfx90a", "n = 7\nv_lshlrev_b64 v[0:1],  v[n] /* by */, v[2:3]", |draft| {
            draft.patch(
                InstrId(0),
                Patch::Register(Role::Src0, Register::numbered("v", 0, 1).unwrap()),
            );
        });
    assert_eq!(shifted, "n = 7\nv_lshlrev_b64 v[0:1],  v0 /* by */, v[2:3]");
    let waiting = |text| {
        edited("gfx1100", text, |draft| draft.patch(InstrId(0), Patch::Field(Role::WaitVdst, 2)))
    };
    assert_eq!(
        waiting("lds_param_load v0, attr0.x wait_vdst:15 ; c"),
        "lds_param_load v0, attr0.x wait_vdst:2 ; c"
    );
    assert_eq!(
        waiting("lds_param_load v0, attr0.x ; c"),
        "lds_param_load v0, attr0.x wait_vdst:2 ; c"
    );
}

#[test]
fn an_edit_goes_before_a_macro_but_never_into_it() {
    let text = ".macro two\nv_nop\nv_nop\n.endm\n two\n";
    assert_eq!(
        with_nops("gfx900", text, &[0]),
        ".macro two\nv_nop\nv_nop\n.endm\n s_nop 7\n two\n"
    );
    let refusal = with_nops("gfx900", text, &[1]);
    assert!(refusal.starts_with("line 5 needs an edit in macro `two` at k.s:3,"), "{refusal}");
}

#[test]
fn a_constant_that_outgrows_its_encoding_is_corrected_again() {
    let code = |distance: u32, nop: &str| {
        let filler = "v_nop\n".repeat(13);
        format!(
            "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, {distance}\ns_addc_u32 s1, s1, 0\n\
             s_swappc_b64 s[2:3], s[0:1]\n{nop}{filler}s_endpgm"
        )
    };
    assert_eq!(with_nops("gfx900", &code(64, ""), &[4]), code(72, "s_nop 7\n"));
}

#[test]
fn a_listing_is_renumbered_so_that_it_can_be_read_again() {
    let listing = |lines: &[(&str, u32)]| {
        let line = |(code, address): &(&str, u32)| match address {
            0 => format!("\t{code}\n"),
            _ => format!("\t{code} // {address:012X}: BF800000\n"),
        };
        "0000000000000100 <k>:\n".to_owned() + &lines.iter().map(line).collect::<String>()
    };
    let before = [("s_cbranch_scc0 1", 0x100), ("v_nop", 0x104), ("s_branch 65533", 0x108)];
    let after =
        [("s_cbranch_scc0 2", 0x100), ("s_nop 7", 0), ("v_nop", 0x108), ("s_branch 65532", 0x10c)];
    assert_eq!(with_nops("gfx900", &listing(&before), &[1]), listing(&after));
    let leaving = listing(&[("s_cbranch_scc0 9", 0x100), ("s_endpgm", 0x104)]);
    assert!(with_nops("gfx900", &leaving, &[1]).contains("line 2 leads to something beyond it"));
}

#[test]
fn what_cannot_be_proved_is_refused_with_its_line() {
    let kernel = |name: &str, settings: &str| {
        format!("\n.amdhsa_kernel {name}\n{settings}\n.end_amdhsa_kernel")
    };
    let long = format!("k: v_nop\n{}s_endpgm\nnext: s_endpgm", "v_nop\n".repeat(62));
    for (text, expected) in [
        (
            "s_getpc_b64 s[0:1]\nv_nop\ns_add_u32 s0, s0, s4\ns_setpc_b64 s[0:1]".into(),
            "line 2 needs an edit that moves code, but line 3 computes an address",
        ),
        (
            "s_getpc_b64 s[0:1]\nv_nop\ntop: s_add_u32 s0, s0, 8\ns_branch top".into(),
            "but line 3 computes an address",
        ),
        ("s_branch 2\nv_nop\nv_future\ns_endpgm".into(), "but line 3 has a size that is not known"),
        (long.clone() + &kernel("next", ""), "an entry of the kernel at line 65 off its boundary"),
        (
            long + &kernel("k", ".amdhsa_user_sgpr_kernarg_preload_length 2"),
            "an entry of the kernel at line 1 off its boundary",
        ),
    ] {
        let refusal = with_nops("gfx900", &text, &[1]);
        assert!(refusal.contains(expected), "{refusal}");
    }
}
