//! A hazard is an error only as far as a manual or a report goes, and says how it is known.

use super::{json, kernel};

/// The severity and the kind of evidence of each missing NOP.
#[cfg(test)]
fn grades(target: &str, code: &str) -> Vec<String> {
    let report = json(&["check", "-"], &kernel(target, code));
    let missing = report["findings"].as_array().unwrap().iter();
    let missing = missing.filter(|each| each["kind"] == "missing-nop");
    missing
        .map(|each| format!("{} {}", each["severity"], each["evidence"]).replace('"', ""))
        .collect()
}

const ERROR: [&str; 1] = ["error manual"];
const WARNING: [&str; 1] = ["warning compiler"];

fn mfma(result: u32) -> String {
    let registers = format!("v[{result}:{}]", result + 3);
    format!("v_mfma_f32_16x16x16_f16 {registers}, v[40:41], v[42:43], {registers}")
}

#[test]
fn a_fresh_sgpr_is_an_error_as_a_constant_but_not_as_a_mask() {
    let after_compare =
        |reader| grades("gfx942", &format!("v_cmp_lt_u32 s[4:5], v0, v1 | {reader}"));
    assert_eq!(after_compare("v_mov_b32 v2, s4"), ERROR);
    assert_eq!(after_compare("v_fma_f32 v2, v3, v4, s4"), ERROR);
    assert_eq!(after_compare("v_cndmask_b32 v2, v3, v4, s[4:5]"), WARNING);
    assert_eq!(after_compare("v_addc_co_u32 v2, s[6:7], 0, v2, s[4:5]"), WARNING);
    let implicit = "v_add_co_u32 v0, vcc, v0, v2 | v_addc_co_u32_e32 v1, vcc, 0, v1, vcc";
    assert_eq!(grades("gfx942", implicit), WARNING);
}

#[test]
fn evidence_covers_only_the_chips_and_instructions_that_it_names() {
    let offset = "v_readfirstlane_b32 s4, v0 | buffer_load_dword v1, off, s[0:3], s4";
    assert_eq!(
        (grades("gfx803", offset), grades("gfx700", offset)),
        (vec![ERROR[0].into()], vec![WARNING[0].into()])
    );
    assert!(grades("gfx700", &format!("; -- Begin function k | {offset}")).is_empty());
    let after_m0 = |copy| grades("gfx942", &format!("s_mov_b32 m0, s8 | {copy}"));
    assert_eq!(after_m0("global_load_lds_dword v1, s[0:1]"), ERROR);
    assert_eq!(after_m0("buffer_load_dword v1, s[0:3], 0 offen lds"), WARNING);
    let read = |producer| grades("gfx942", &format!("{producer} | v_mov_b32 v9, v0"));
    assert_eq!(read("v_add_u32_sdwa v0, v1, v2 dst_sel:WORD_1"), ERROR);
    assert_eq!(read("v_pk_add_f32 v[0:1], v[2:3], v[4:5]"), WARNING);
}

#[test]
fn a_register_written_again_has_another_producer() {
    let with = |between| {
        let writes = "v_readfirstlane_b32 s0, v0 | v_readfirstlane_b32 s1, v1";
        grades("gfx900", &format!("{writes} | {between} | global_load_dword v2, v3, s[0:1]"))
    };
    assert_eq!(with("s_and_b64 s[0:1], s[0:1], s[2:3]"), WARNING);
    assert_eq!(with("s_and_b32 s1, s1, s2"), ERROR);
    assert_eq!(with("s_and_b32 s0, s0, s2"), ERROR);
}

#[test]
fn a_later_matrix_instruction_waits_for_the_unit() {
    let with =
        |between: String| grades("gfx942", &format!("{} | {between} | v_mov_b32 v30, v3", mfma(0)));
    // Three states until the second starts, and one for itself, of the seven that are needed.
    assert_eq!(with(format!("{} | s_nop 1", mfma(4))), ERROR);
    assert_eq!(with(format!("{} | s_nop 2", mfma(4))), WARNING);
    // A NOP before it passes while the unit is still busy.
    assert_eq!(with(format!("s_nop 2 | {} | s_nop 1", mfma(4))), ERROR);
}

#[test]
fn a_result_read_at_the_pace_of_shipped_code_is_disputed() {
    let with = |gap: &str, register| {
        grades("gfx942", &format!("{} | {gap}v_mov_b32 v30, v{register}", mfma(0)))
    };
    let vector = |count| "v_mov_b32 v31, 0 | ".repeat(count);
    assert_eq!(with(&vector(4), 0), ["warning manual"]);
    assert_eq!(with(&vector(6), 2), ["warning manual"]);
    assert_eq!(with(&(vector(4) + "v_add_f32 v0, v0, v0 | "), 0), ["warning manual"]);
    assert_eq!(with(&vector(3), 0), ERROR);
    assert_eq!(with(&vector(6), 3), ERROR);
    assert_eq!(with("s_nop 5 | ", 0), ERROR);
}

#[test]
fn generic_code_must_be_safe_on_every_member() {
    let code = format!("{} | s_nop 6 | v_mov_b32 v30, v0", mfma(0));
    assert!(grades("gfx942", &code).is_empty());
    assert_eq!(grades("gfx9-4-generic", &code), ERROR);
}
