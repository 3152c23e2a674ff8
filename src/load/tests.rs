//! Text in, and a summary of what was loaded out.

use std::path::Path;

use itertools::Itertools;

use super::*;
use crate::flow::Function;
use crate::input::Input;
use crate::ir::Instruction;
use crate::isa::{Role, Trait, WaveSize};

const MACROS: &str = include_str!("../../tests/inputs/macros.s");

fn for_target(target: &str) -> Options {
    Options { target: Some(target.into()), ..Options::default() }
}

fn load(target: &str, text: &str) -> Loaded {
    from_bytes("k.s", text.as_bytes(), &for_target(target)).unwrap()
}

fn function(target: &str, text: &str) -> Function {
    load(target, text).program.functions.remove(0)
}

fn refusal(text: &[u8], options: &Options) -> String {
    from_bytes("k.s", text, options).unwrap_err().to_string()
}

/// As `OPCODE written < read`.
fn summary(instruction: &Instruction) -> String {
    let (written, read) = (instruction.destinations().join(" "), instruction.sources().join(" "));
    format!("{} {written} < {read}", instruction.opcode.name).split_whitespace().join(" ")
}

/// Each function with its blocks and their successors.
fn flow(loaded: &Loaded) -> String {
    let block = |function: &Function, id| {
        let successors = function.cfg.successors(id).map(|to| function.block_name(to)).join(",");
        format!("{}>{successors}", function.block_name(id))
    };
    let blocks = |it: &Function| it.block_ids().map(|id| block(it, id)).join(" ");
    loaded.program.functions.iter().map(|it| format!("{}: {}", it.name, blocks(it))).join("; ")
}

#[test]
fn operands_and_flags_choose_the_opcode() {
    for (target, text, expected) in [
        ("gfx900", "v_add_f32 v0, 1.0, v1", "V_ADD_F32_e32 v0 < v1 exec"),
        ("gfx900", "V_ADD_F32 V0, -|v1|, S2", "V_ADD_F32_e64 v0 < v1 s2 exec"),
        ("gfx900", "v_mov_b32 v0, v1 row_shr:1", "V_MOV_B32_dpp v0 < v0 v1 exec"),
        ("gfx900", "ds_write_b32 v0, v1 gds", "DS_WRITE_B32_gfx9 < v0 v1 exec m0"),
        ("gfx803", "ds_write_b32 v0, v1", "DS_WRITE_B32 < v0 v1 m0 exec"),
        ("gfx900", "s_mov_b64 [s0, s1], vcc", "S_MOV_B64 s[0:1] < vcc"),
        (
            "gfx900",
            "buffer_atomic_add v0, off, s[0:3], 0",
            "BUFFER_ATOMIC_ADD_OFFSET < v0 s[0:3] exec",
        ),
        (
            "gfx942",
            "buffer_atomic_add v0, off, s[0:3], 0 sc0",
            "BUFFER_ATOMIC_ADD_OFFSET_RTN v0 < v0 s[0:3] exec",
        ),
        (
            "gfx900",
            "buffer_load_dword off, s[0:3], s4 lds",
            "BUFFER_LOAD_DWORD_LDS_OFFSET < s[0:3] s4 exec m0",
        ),
        (
            "gfx900",
            "buffer_load_dword v9, off, s[0:3], s4 lds",
            "BUFFER_LOAD_DWORD_LDS_OFFSET < s[0:3] s4 exec m0",
        ),
        ("gfx1030", "v_cmp_eq_u32 vcc_lo, 0, v1", "V_CMP_EQ_U32_e32 vcc_lo < v1 exec"),
        ("gfx1030", "exp null off, off, off, off done", "EXP_DONE < exec"),
        ("gfx1100", "v_mov_b16 v1.h, v[2].l", "V_MOV_B16_t16_e32 v1.h < v2.l exec"),
        (
            "gfx1030",
            "image_load v2, [v2, v9], s[8:15] dmask:3 dim:2D a16",
            "IMAGE_LOAD_V2_nsa_gfx10 v[2:3] < v2 v9 s[8:15] exec",
        ),
        ("gfx1100", "v_new_thing v0, s[2:3] fast", "< v0 s[2:3]"),
    ] {
        assert_eq!(
            summary(&function(target, &format!("{text}\ns_endpgm")).instructions[0]),
            expected
        );
    }
    let dual = function("gfx1100", "v_dual_fmac_f32 v0, v1, v2 :: v_dual_cndmask_b32 v3, s4, v5");
    assert!(summary(&dual.instructions[0]).ends_with(" v0 v3 < v1 v2 v0 s4 v5 exec vcc_lo"));
}

/// The constants are what llvm-mc-22 encodes.
#[test]
fn every_spelling_of_a_constant_gives_its_encoding() {
    for (target, text, expected) in [
        ("gfx900", "s_waitcnt vmcnt(1+2) & lgkmcnt(0)", 0x0073),
        ("gfx900", "s_waitcnt lgkmcnt(1), vmcnt_sat(99)", 0xc17f),
        ("gfx1100", "s_waitcnt 0", 0),
        ("gfx1030", "s_waitcnt_vscnt null, 0x3", 3),
        ("gfx1200", "s_wait_alu depctr_sa_sdst(0) depctr_va_vdst(2)", 0x2f9e),
        ("gfx900", "s_getreg_b32 s0, hwreg(HW_REG_TRAPSTS, 2, 4)", 0x1883),
        ("gfx900", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)", 0x122),
        ("gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)", 0x91),
        ("gfx900", "exp param3 v0, v0, off, off", 35),
    ] {
        assert_eq!(function(target, text).instructions[0].immediate(), expected, "{text}");
    }
    let interpolation = function("gfx1100", "v_interp_p10_f32 v0, v1, v2, v3");
    assert_eq!(interpolation.instructions[0].field(Role::WaitExp), Some(0));
}

#[test]
fn gfx1250_adds_the_selected_bank_to_each_vgpr() {
    let code = function("gfx1250", "s_set_vgpr_msb 0x48\nv_add_f32_e32 v1, v2, v3").instructions;
    assert_eq!(summary(&code[1]), "V_ADD_F32_e32 v257 < v2 v515 exec");
}

#[test]
fn lane_masks_show_the_wave_size() {
    let wave = |text| function("gfx1100", text).target.wave;
    assert_eq!(wave("s_mov_b32 exec_lo, s0\ns_and_saveexec_b64 s[0:1], vcc"), WaveSize::Wave64);
    assert_eq!(wave("v_readfirstlane_b32 s0, v0\nv_cmp_eq_u32 s[0:1], 0, v0"), WaveSize::Wave64);
    assert_eq!(wave("s_mov_b64 s[0:1], 0\nv_cmp_eq_u32 vcc_lo, 0, v0"), WaveSize::Wave32);
}

#[test]
fn branches_lead_to_labels_numbers_and_computed_addresses() {
    let flow = |text| flow(&load("gfx900", text));
    assert_eq!(
        flow("1: s_cbranch_scc0 1f\ns_branch 1b\n1: s_endpgm"),
        "main: entry>1 1>1,line 2 line 2>1 1>"
    );
    assert_eq!(
        flow("s_cbranch_scc0 2\ns_mov_b32 s0, 99\ns_endpgm"),
        "main: entry>line 3,line 2 line 2>line 3 line 3>"
    );
    let long = "k: s_getpc_b64 s[0:1]\n.Lpost: s_add_u32 s0, s0, (far-.Lpost)&4294967295\n\
                s_setpc_b64 s[0:1]\nfar: s_endpgm";
    assert_eq!(flow(long), "k: entry>far far>");
}

#[test]
fn sizes_are_those_that_the_assembler_encodes() {
    for (target, code, words) in [
        ("gfx900", "v_mul_f32 v0, 0.5, v1", 1),
        ("gfx900", "v_mul_f32 v0, 0.25, v1", 2),
        ("gfx1100", "global_load_b32 v0, v1, s[0:1]", 2),
        ("gfx1200", "global_load_b32 v0, v1, s[0:1]", 3),
        ("gfx1250", "v_mov_b64_e32 v[2:3], 0x7149f2ca7149f2ca", 3),
        ("gfx1250", "v_dual_mul_f32 v4, v5, v5 :: v_dual_sub_f32 v5, v6, v2", 2),
        ("gfx1250", "v_dual_mul_f32 v4, v5, v5 :: v_dual_sub_f32 v8, v6, v2", 3),
    ] {
        let loaded = load(target, &format!("s_branch {words}\n{code}\nbody:\ns_endpgm"));
        assert_eq!(flow(&loaded), "main: entry>body line 2>body body>", "{code}");
    }
}

#[test]
fn a_descriptor_may_leave_the_counting_of_registers_to_the_assembler() {
    let text = "k: v_mov_b32 v6, vcc_lo\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr\n\
                .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr\n.end_amdhsa_kernel";
    assert_eq!(function("gfx900", text).attributes.stated.values().join(" "), "0 7");
}

#[test]
fn a_label_that_nothing_reaches_begins_a_function() {
    let loaded = load(
        "gfx900",
        "k: s_branch on\nnever: v_nop\non: s_endpgm\nf: s_setpc_b64 s[30:31]\ng: s_setpc_b64 s[4:5]",
    );
    assert_eq!(flow(&loaded), "k: entry>on never>on on>; f: entry>; g: entry>");
    let kinds = loaded
        .program
        .functions
        .iter()
        .map(|it| (it.attributes.is_entry, it.instructions[0].is(Trait::Call)));
    assert_eq!(kinds.collect_vec(), [(true, false), (false, false), (true, true)]);
}

#[test]
fn a_descriptor_is_evaluated_once_every_symbol_is_known() {
    let text = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\nk: s_endpgm\n.amdhsa_kernel k\n\
                .amdhsa_next_free_vgpr max(k.vgprs, 1)\n.amdhsa_wavefront_size32 0\n\
                .end_amdhsa_kernel\n.set k.vgprs, 40";
    let loaded = load("gfx1100", text);
    let kernel = &loaded.program.functions[0];
    assert_eq!(kernel.attributes.get(".amdhsa_next_free_vgpr"), Some("40"));
    assert_eq!(kernel.target.wave, WaveSize::Wave64);
    assert_eq!(
        loaded.notices,
        ["the file is for gfx1030, but is read as gfx1100, as --target or waitscope.toml says"]
    );
}

#[test]
fn an_expanded_instruction_has_the_users_line_and_its_chain() {
    let options = Options { include_folders: vec!["tests/inputs".into()], ..Options::default() };
    let program = from_bytes("macros.s", MACROS.as_bytes(), &options).unwrap().program;
    let second_load = &program.functions[0].instructions[4];
    assert_eq!(summary(second_load), "GLOBAL_LOAD_DWORDX4_SADDR v[8:11] < s[2:3] v1 exec");
    assert_eq!(second_load.origin.line, 49);
    assert_eq!(
        program.listing.expansions_of(second_load.origin),
        ["in `.rept` at macros.s:9", "in macro `load_tile` at macros.s:8"]
    );
}

#[test]
fn a_fault_names_its_place_and_costs_one_function() {
    let loaded = load("gfx900", "a: s_endpgm\nb:\n  v_mov_b32 v[n], 0\n  s_endpgm\nc: s_endpgm");
    assert_eq!(flow(&loaded), "a: entry>; c: entry>");
    assert_eq!(
        loaded.problems[0].to_string(),
        "3:15: `n` has no value here; define it, or pass --defsym n=VALUE"
    );
}

#[test]
fn what_cannot_be_used_is_refused_with_its_cause() {
    for (text, expected) in [
        ("s_waitcnt vmcnt(64)", "1:17: vmcnt runs from 0 to 63 on gfx900, so it cannot be 64"),
        ("s_mov_b32 s200, 0", "1:11: there is no s200; the numbers run from 0 up to 105"),
        ("s_mov_b32 v0, 0", "1:1: no form of `s_mov_b32` takes these operands"),
        (".if 1\ns_endpgm", "1:1: this `.if` has no `.endif`"),
        (".include \"gone.inc\"", "1:11: cannot find `gone.inc`"),
        (".macro m\nm\n.endm\nm", "4:1: macros, repeats and includes may nest 100 deep at most"),
        (".rept 1 << 40\n.endr", "1:1: macros, repeats and includes may give 5000000 lines"),
        (
            ".macro m a\nm \\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\n.endm\nm x",
            "4:1: macros, repeats and includes may give",
        ),
        (" \n", "the file is empty"),
        ("s_nop 0\rs_endpgm\r", "1:8: this line ends in a bare carriage return"),
        ("define amdgpu_kernel void @k() {\n  ret void\n}", "this is LLVM IR"),
        ("__kernel void k(global int *p) { *p = 1; }", "this is OpenCL source"),
        ("main:\n\tpushq %rbp\n\tmovq %rsp, %rbp\n\tret", "this is assembly for a CPU"),
    ] {
        let message = refusal(text.as_bytes(), &for_target("gfx900"));
        assert!(message.starts_with(expected), "{text}: {message}");
    }
}

#[test]
fn mnemonics_narrow_down_an_unnamed_target() {
    let ambiguous =
        refusal(b"v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0", &Options::default());
    assert!(ambiguous.ends_with("among gfx942, gfx950"), "{ambiguous}");
    let certain =
        from_bytes("k.s", b"v_permlane16_swap_b32 v0, v1\ns_memtime s[0:1]", &Options::default());
    assert_eq!(certain.unwrap().program.functions[0].target.processor.name, "gfx950");
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let clean = "k: ; \u{b5}s\n  v_mov_b32 v0, v1\n  s_endpgm\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    let latin1 = clean.chars().map(|character| character as u8).collect_vec();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes();
    for bytes in [utf16, latin1, windows] {
        let program = from_bytes("k.s", &bytes, &for_target("gfx900")).unwrap().program;
        let code = program.functions[0].instructions.iter();
        let code = code.map(|it| (it.origin.line, program.listing.text_of(it.origin)));
        assert_eq!(code.collect_vec(), [(2, "v_mov_b32 v0, v1"), (3, "s_endpgm")]);
    }
}

const LISTING: &str = include_str!("../../tests/inputs/listing.txt");

#[test]
fn a_listing_has_the_same_functions_with_and_without_addresses() {
    let bare = LISTING
        .lines()
        .map(|line| line.split("//").next().unwrap().trim_start_matches(['0', '1', '2', '8', ' ']));
    for text in [LISTING.to_owned(), bare.into_iter().join("\n")] {
        let loaded = load("gfx900", &text);
        assert_eq!(
            flow(&loaded),
            "k: entry>again again>again,line 14 line 14>; f(int; float): entry>"
        );
        let code = &loaded.program.functions[0].instructions;
        assert_eq!(code.len(), 3);
        assert_eq!(loaded.program.listing.describe(code[0].origin.source.unwrap()), "k.cl:7");
    }
}

const LOG: &str = include_str!("../../tests/inputs/radv.log");

#[test]
fn each_stage_of_a_mesa_log_is_a_function() {
    let loaded = load("gfx1100", LOG);
    assert_eq!(flow(&loaded), "Pixel Shader: entry>BB3 BB3>; Compute Shader: entry>BB3 BB3>");
    let [pixel, compute] = &loaded.program.functions[..] else { panic!() };
    assert_eq!((pixel.instructions.len(), pixel.target.wave), (5, WaveSize::Wave64));
    assert!(summary(&compute.instructions[0]).ends_with(" v[4:5] < v3 s[12:15] exec"));
}

const DUMP: &str = include_str!("../../tests/inputs/dump.mir");

#[test]
fn the_last_dump_of_a_function_is_the_one_that_is_loaded() {
    let loaded = load("gfx900", &DUMP.repeat(2));
    assert_eq!(flow(&loaded), "k: bb.0>bb.1 bb.1>");
    let kernel = &loaded.program.functions[0];
    assert_eq!((kernel.instructions[0].origin.line, kernel.attributes.is_entry), (20, true));
    assert_eq!(kernel.listing.describe(kernel.instructions[0].origin.source.unwrap()), "k.cl:3");
}

#[test]
fn opcodes_of_llvm_19_keep_their_operands() {
    let text = "name: f\nbody: |\n  bb.0:\n\
        \x20   $sgpr0 = V_CMP_EQ_U16_t16_e64 $vgpr1, $vgpr2\n\
        \x20   $vgpr0 = V_INTERP_P2_F16_F32_inreg 0, $vgpr4, 0, $vgpr0, 0, $vgpr4, 0, 0, 7\n";
    let code = function("gfx1100", text).instructions;
    assert_eq!(code[0].register(Role::Src1).unwrap().to_string(), "v2");
    assert_eq!(code[1].field(Role::WaitExp), Some(7));
}

#[test]
fn a_function_is_found_by_any_of_its_names() {
    let wants = |name: &str| {
        Options { function: Some(name.into()), ..Options::default() }.wants("_ZN2ns4gemmIfEEvPT_")
    };
    assert!(
        ["gemm", "ns::gemm", "gemm<float>", "void ns::gemm<float>(float*)"].map(wants) == [true; 4]
    );
    assert!(["gem", "float", "ns"].map(wants) == [false; 3]);
}

#[test]
fn fat_binaries_list_their_kernels_for_each_target() {
    for name in ["plain.o", "compressed.o", "compressed_v2.o"] {
        let open = |options| Input::open(&Path::new("tests/inputs").join(name), &options);
        let targets = |input: Input| {
            input.entries().iter().map(|entry| entry.target.clone()).sorted().join(" ")
        };
        assert_eq!(targets(open(Options::default()).unwrap()), "gfx1100 gfx90a");
        let chosen =
            |target: &str| open(Options { target: Some(target.into()), ..Options::default() });
        assert_eq!(targets(chosen("gfx90a:xnack+").unwrap()), "gfx90a");
        assert!(
            chosen("gfx942")
                .err()
                .unwrap()
                .to_string()
                .starts_with("the file has no code for gfx942")
        );
        assert_eq!(chosen("gfx90a").unwrap().load(0).unwrap().program.functions.len(), 1);
    }
}

/// The Windows files are clang's and lld-link's work on `tiny.hip`, and the archives are from the
/// writer of ROCm's rocm-kpack.
#[test]
fn later_containers_list_their_kernels_too() {
    let targets = |name: &str, target: Option<&str>| {
        let options = Options { target: target.map(Into::into), ..Options::default() };
        let input = Input::open(&Path::new("tests/inputs").join(name), &options).unwrap();
        assert_eq!(input.notices, [""; 0]);
        input.entries().iter().map(|entry| entry.target.clone()).sorted().join(" ")
    };
    for name in ["windows.obj", "windows.dll"] {
        assert_eq!(targets(name, None), "gfx1030 gfx1100");
    }
    for name in ["plain.kpack", "zstd.kpack"] {
        assert_eq!(targets(name, None), "gfx11-generic gfx942");
        assert_eq!(targets(name, Some("gfx1151")), "gfx11-generic");
    }
}

#[test]
fn an_unknown_target_leaves_the_others_to_be_read() {
    const MACHINE: usize = 48;
    let mut archive = std::fs::read("tests/inputs/plain.kpack").unwrap();
    let first = memchr::memmem::find(&archive, b"\x7fELF").unwrap();
    archive[first + MACHINE] = 0xf0;
    let input = Input::from_bytes("k.kpack", archive, &Options::default()).unwrap();
    assert_eq!(input.entries().len(), 1);
    assert!(input.unread()[0].starts_with("its code for machine-0xf0"), "{:?}", input.unread());
}
