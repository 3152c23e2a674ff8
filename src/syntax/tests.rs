//! An instruction has all of its operands, and the same ones in every syntax.

use itertools::Itertools;

use crate::flow::Function;
use crate::ir::{Instruction, Value};
use crate::isa::Role;
use crate::load::{Options, from_bytes};

fn function(target: &str, text: &str) -> Function {
    let options = Options { target: Some(target.into()), ..Options::default() };
    let loaded = from_bytes("k", text.as_bytes(), &options).unwrap();
    assert_eq!(loaded.problems, [], "{text}");
    loaded.program.functions.into_iter().next().unwrap()
}

/// Its operands in order, without the fields that are zero.
fn operands(instruction: &Instruction, function: &Function) -> String {
    let shown = instruction.values().filter_map(|(index, value)| {
        let role = instruction.opcode.facts.operands.role(index);
        let text = match value {
            Value::Constant(0) if role.is_field() => return None,
            Value::Register(register) => register.to_string(),
            Value::Constant(bits @ -64..=64) => bits.to_string(),
            Value::Constant(bits) => format!("{bits:#x}"),
            Value::Symbol(span) => format!("`{}`", function.listing.text_at(span)),
        };
        Some(if role.is_field() { format!("{role:?}={text}") } else { text })
    });
    shown.format(" ").to_string()
}

fn first(target: &str, text: &str) -> String {
    let function = function(target, text);
    operands(&function.instructions[0], &function)
}

fn in_mir(target: &str, line: &str) -> String {
    first(target, &format!("name: f\nbody: |\n  bb.0:\n    {line}\n"))
}

#[track_caller]
fn check(target: &str, cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        assert_eq!(first(target, code), *expected, "{code}");
    }
}

#[test]
fn assembly_and_mir_give_the_same_operands() {
    let lines = include_str!("../../tests/inputs/operands.txt").lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect_vec();
    assert!(lines.len() > 100 && lines.len() % 2 == 0);
    for (heading, mir) in lines.into_iter().tuples() {
        let (target, assembly) = heading.split_once(' ').unwrap();
        assert_eq!(first(target, assembly), in_mir(target, mir), "{assembly}");
    }
}

#[test]
fn a_constant_has_the_bits_of_its_operands_type() {
    check(
        "gfx90a",
        &[
            ("s_mov_b32 s0, 0xffffffff", "s0 -1"),
            ("s_movk_i32 s0, -2", "s0 Immediate=0xfffe"),
            ("s_mov_b64 s[0:1], 0xffffff00", "s[0:1] 0xffffff00"),
            ("v_mov_b32 v0, -0.5", "v0 0xffffffffbf000000"),
            ("v_add_f16 v0, 1.0, v1", "v0 0x3c00 v1"),
            ("v_add_f32_e32 v0, neg(2.0), v1", "v0 0xffffffffc0000000 v1"),
            ("v_rcp_f64 v[0:1], 0.5", "v[0:1] 0x3fe0000000000000"),
            ("v_rcp_f64 v[0:1], 0x40240000", "v[0:1] 0x4024000000000000"),
            ("v_rcp_f64 v[0:1], 2", "v[0:1] 2"),
            ("N = 3\ns_add_u32 s0, lit(N), N << 8", "s0 3 0x300"),
            ("s_setreg_imm32_b32 hwreg(1, 0, 4), 0x12345", "Literal=0x12345 Immediate=0x1801"),
        ],
    );
    check("gfx1250", &[("s_mov_b64 s[0:1], lit64(0x123456789a)", "s[0:1] 0x123456789a")]);
}

#[test]
fn a_symbol_keeps_its_place_in_the_text() {
    check(
        "gfx900",
        &[
            ("s_add_u32 s4, s4, f@rel32@lo+4", "s4 s4 `f@rel32@lo+4`"),
            ("s_branch done\ndone: s_endpgm", "Immediate=`done`"),
            (".macro m x\ns_mov_b32 s0, \\x-.\n.endm\nm .La\n.La:", "s0 `.La-.`"),
            ("ds_read_b32 v0, v1 offset:lds@abs32@lo", "v0 v1 Offset=`lds@abs32@lo`"),
        ],
    );
    let relocated = "$sgpr4 = S_ADD_U32 $sgpr4, target-flags(amdgpu-rel32-lo) @f + 4";
    assert_eq!(in_mir("gfx900", relocated), "s4 s4 `target-flags(amdgpu-rel32-lo) @f + 4`");
}

#[test]
fn modifiers_set_their_fields_and_the_others_have_their_defaults() {
    check(
        "gfx900",
        &[
            ("ds_write2_b32 v0, v1, v2 offset1:3", "v0 v1 v2 Offset1=3"),
            (
                "global_load_dword v0, v[2:3], off, offset:-8, glc slc",
                "v0 v[2:3] Offset=-8 CachePolicy=3",
            ),
            ("buffer_load_dword v0, v1, s[0:3], 0 offen noglc", "v0 v1 s[0:3] 0 Offen=1"),
            ("v_mul_f32 v0, -|v1|, v2 clamp div:2", "v0 Src0Modifiers=3 v1 v2 Clamp=1 Omod=3"),
            (
                "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0",
                "v0 v0 v1 DppControl=0x111 RowMask=15 BankMask=15 BoundControl=1",
            ),
            (
                "v_mov_b32 v0, sext(v1) src0_sel:BYTE_1",
                "v0 Src0Modifiers=16 v1 DstSel=6 DstUnused=2 Src0Sel=1",
            ),
            ("v_pk_add_u16 v0, v1, v2 op_sel:[0,1]", "v0 Src0Modifiers=8 v1 Src1Modifiers=12 v2"),
        ],
    );
    let dpp8 = function("gfx1100", "v_not_b32 v0, v1 dpp8:[0,0,0,0,0,0,0,1]");
    let fields = [Role::Dpp8, Role::DppControl].map(|role| dpp8.instructions[0].field(role));
    assert_eq!(fields, [Some(1 << 21), None]);
}

#[test]
fn a_listing_gives_addresses_and_sizes() {
    let listing = "0000000000001000 <k>:\n\
        \ts_add_u32 s4, s4, 0    // 000000001000: 8004FF04 00000000\n\
        \ts_endpgm               // 000000001008: BF810000\n";
    let places = |text| {
        let code = function("gfx900", text).instructions;
        code.iter().map(|each| (each.address(), each.bytes)).collect_vec()
    };
    assert_eq!(places(listing), [(Some(0x1000), 8), (Some(0x1008), 4)]);
    let source = "v_mov_b32 v0, -0.5\nv_mov_b32 v0, -8.0\nv_mov_b32 v0, lit(1)";
    assert_eq!(places(source), [(None, 4), (None, 8), (None, 8)]);
}
