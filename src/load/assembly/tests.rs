//! Text in, and either its functions with their instructions or its first fault out.

use itertools::Itertools;

use crate::isa::WaveSize;
use crate::load::{Error, Loaded, Options, from_bytes};

fn load(target: &str, text: &str) -> Result<Loaded, Error> {
    let target = Some(target.into()).filter(|_| !target.is_empty());
    from_bytes("k.s", text.as_bytes(), &Options { target, ..Options::default() })
}

/// Each function with its instructions, or else the first fault.
fn outcome(target: &str, text: &str) -> String {
    let loaded = match load(target, text) {
        Ok(loaded) if loaded.problems.is_empty() => loaded,
        Ok(loaded) => return loaded.problems[0].to_string(),
        Err(error) => return error.to_string(),
    };
    let functions = loaded.program.functions.iter().map(|function| {
        let code = function.instructions.iter().map(|it| function.listing.text_of(it.origin));
        format!("{}: {}", function.name, code.format("; "))
    });
    functions.format(" | ").to_string()
}

#[track_caller]
fn check(target: &str, cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|(text, expected)| (text, outcome(target, text), expected));
    let wrong = outcomes.filter(|(_, got, expected)| !got.starts_with(**expected)).collect_vec();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn code_runs_in_the_order_of_its_section_and_not_of_its_text() {
    let both = "k: s_nop 1; s_nop 2; s_endpgm | cold: s_nop 9; s_endpgm";
    let around = |leave, back| {
        format!("k: s_nop 1\n{leave}\ncold: s_nop 9\ns_endpgm\n{back}\ns_nop 2\ns_endpgm")
    };
    check(
        "gfx90a",
        &[
            (&around(".pushsection .text.cold,\"ax\"", ".popsection"), both),
            (&around(".section cold-code,#alloc,#execinstr", ".previous"), both),
            (&around(".section .text,\"ax\",@progbits,unique,1", ".text"), both),
            (&around(".subsection 1", ".subsection 0"), both),
            (&around(".pushsection .text, 2", ".popsection"), both),
            (".text 1\ns_endpgm\n.text\nk: s_nop 1", "k: s_nop 1; s_endpgm"),
            ("k: s_nop 1\n.rodata\nt: .long 7\n.text\ns_endpgm", "k: s_nop 1; s_endpgm"),
            ("s_nop 0\n.popsection", "2:12: this `.popsection` follows no `.pushsection`"),
        ],
    );
}

#[test]
fn a_symbol_has_the_value_from_where_it_is_used_in_the_text() {
    let text = "n = 1\n.subsection 1\ns_nop n\ns_endpgm\nn = 2\n.subsection 0\ns_nop n";
    let code = load("gfx90a", text).unwrap().program.functions.remove(0).instructions;
    assert_eq!([code[0].immediate(), code[1].immediate()], [2, 1]);
}

#[test]
fn data_that_would_run_is_never_passed_over() {
    for data in
        [".byte 1", ".org 64", ".ascii \"abcd\"", ".long elsewhere", ".p2alignl 4, 0xbf8c0000"]
    {
        let expected = format!("k: s_nop 0; {data}; s_endpgm");
        assert_eq!(outcome("gfx90a", &format!("k: s_nop 0\n{data}\ns_endpgm")), expected);
        assert_eq!(outcome("gfx90a", &format!("k: s_endpgm\nt: {data}")), "k: s_endpgm");
    }
    for data in [".fill 1, 4, 0xbf8c0000", ".byte 0, 0, 0x8c, 0xbf", ".short 0, 0xbf8c"] {
        let code = outcome("gfx90a", &format!("k: {data}\ns_endpgm"));
        assert!(code.starts_with("k: s_waitcnt vmcnt(0)"), "{code}");
    }
    let included = outcome("gfx90a", "k: .incbin \"tests/inputs/tiny.hip\", 1, 4\ns_endpgm");
    assert!(included.starts_with("k: v_dot8c_i32_i4"), "{included}");
    let padded = "k: s_trap 2\n.Lend:\n.size k, .Lend-k\n.p2alignl 6, 0xbf800000\n.fill 256, 4, 0";
    assert_eq!(outcome("gfx90a", padded), "k: s_trap 2");
}

#[test]
fn what_is_opened_must_be_closed() {
    check(
        "gfx90a",
        &[
            ("s_nop 0\n  /* load\ns_endpgm", "2:3: this comment is never closed"),
            ("/* licence\ns_nop 0\ns_endpgm", "1:1: this comment is never closed"),
            ("s_nop 0\n.macro m\n/*\n.endm", "3:1: this comment is never closed"),
            ("s_nop 0\n.ident \"a\ns_endpgm", "2:8: this string is never closed"),
            ("s_nop '\"' ; it's \"open\ns_nop ';'", "main: s_nop '\"'; s_nop ';'"),
            ("s_nop 0\n.amdgpu_metadata\n---", "2:1: this has no `.end_amdgpu_metadata`"),
            (
                ".amdgpu_metadata\ns_nop 0\n.end_amdgpu_metadata",
                "1:1: this has no `.end_amdgpu_metadata`",
            ),
            ("s_nop 0\n.amdgpu_pal_metadata", "2:1: this has no `.end_amdgpu_pal_metadata`"),
            (".amdhsa_kernel k\nk: s_endpgm", "1:1: this has no `.end_amdhsa_kernel`"),
            ("k:\n.amd_kernel_code_t\ns_endpgm", "2:1: this has no `.end_amd_kernel_code_t`"),
            (".if 0\n.else\n.else\n.endif", "3:1: this `.else` follows `.else`"),
        ],
    );
}

#[test]
fn the_preprocessors_lines_are_told_from_comments() {
    check(
        "gfx90a",
        &[
            ("s_nop 0\n  #ifdef A\ns_nop 1\n#endif", "2:3: `#ifdef` is for the C preprocessor"),
            ("# if A\ns_nop 1\n# endif", "1:1: `#if` is for the C preprocessor"),
            ("# include <a.h>\ns_nop 1", "1:1: `#include` is for the C preprocessor"),
            ("# 1 \"k.S\" 2\n# if done, stop\n# define it\nk: # here\ns_endpgm", "k: s_endpgm"),
            ("/*\n#define A\n*/ s_endpgm ; #if", "main: s_endpgm"),
            ("#include <a.h>\nint main() {}", "this is source code"),
        ],
    );
}

#[test]
fn a_source_that_quotes_a_listing_is_still_a_source() {
    let hidden = ".if 0\ns_nop 9\n.endif\ns_endpgm";
    check(
        "gfx90a",
        &[
            (&format!(" s_nop 0 // 000000000010: BF800000\n{hidden}"), "main: s_nop 0; s_endpgm"),
            (&format!("; k.o: file format elf64-amdgpu\n{hidden}"), "main: s_endpgm"),
            (&format!("/*\n0000000000001700 <k>:\n*/\n{hidden}"), "main: s_endpgm"),
            (&format!("/*\n0x10 <+0>: s_nop 0\nshader main\n*/\n{hidden}"), "main: s_endpgm"),
            (&format!("<k>:\n{hidden}"), "2:1: this is a listing, which cannot have `.if`"),
            ("<k>:\n.L1: s_nop 0\n s_endpgm", "k: s_nop 0; s_endpgm"),
        ],
    );
}

#[test]
fn what_the_target_lacks_is_a_fault() {
    check(
        "gfx90a",
        &[
            ("s_wait_loadcnt 0", "1:1: gfx90a has no `s_wait_loadcnt`"),
            ("s_waitcnt_vscnt null, 0", "1:1: gfx90a has no `s_waitcnt_vscnt`"),
            ("s_waitcnt vscnt(0)", "1:11: this wait has no counter called `vscnt`"),
            ("v_cmpx_eq_u32_e64 v0, v1", "1:1: no form of `v_cmpx_eq_u32_e64` takes these"),
            ("v_mov_b32 v256, 0", "1:11: gfx90a has no `v256`"),
            ("global_load_dword v0, v[2:3], off sc0", "1:35: gfx90a has no `sc0`"),
            ("v_mov_b32_e64_dpp v0, v1 row_shr:1", "1:1: gfx90a has no such form"),
        ],
    );
    check(
        "gfx1200",
        &[("ds_store_b8 v0, v1", "main: ds_store_b8"), ("v_mov_b16 v0.l, v1.h", "main: v_mov_b16")],
    );
    check("gfx900", &[("v_readfirstlane_b32 s0, lds_direct", "main: v_readfirstlane_b32")]);
    check("gfx9-4-generic", &[("v_mfma_i32_16x16x32i8 a[0:3], v[2:3], v[4:5], 0", "main: v_mfma")]);
}

#[test]
fn operands_must_be_all_there_and_all_defined() {
    check(
        "gfx90a",
        &[
            ("s_waitcnt", "1:1: `s_waitcnt` lacks its operands"),
            ("s_nop", "1:1: `s_nop` lacks its operands"),
            ("s_mov_b32 s0, SCRATCH_RSRC_DWORD0\nv_readfirstlane_b32 s0, s1", "2:1: no form of"),
            ("s_barrier 0", "1:1: no form of `s_barrier`"),
            ("ds_read_b64 v0, v1", "1:13: `ds_read_b64` takes 2 registers here"),
            ("global_store_dwordx2 v0, v2, s[0:1]", "1:26: `global_store_dwordx2` takes 2 reg"),
            ("global_load_dword v0, v[2:3], s[0:1]", "1:23: `global_load_dword` takes 1 register"),
            ("v_mov_b32 v0, vgpr(1)", "1:15: the assembler has no function called `vgpr`"),
            ("s_getreg_b32 s0, hwreg(REG)", "1:24: `REG` has no value here"),
            ("s_waitcnt vmcnt(0, 1)", "1:18: expected `)`"),
            ("s_nop 0 :: s_nop 1", "1:9: only `v_dual_` instructions come in pairs"),
            ("s_nop 0\n.long 0x1bf8c0000", "2:7: this value has more than 32 bits"),
            ("v_add_f32 v2, X, v1", "1:15: `X` has no value here"),
            ("X = v1\nv_mov_b32 v0, X", "2:15: `X` depends on `v1`, which has no value here"),
            ("ds_read_b32 v0, v1 offset:N*4", "1:27: `N` has no value here"),
            ("ds_read_b32 v0, v1 ofset:4", "1:20: no modifier is called `ofset`"),
            ("s_nop 0\n.load_tile v1", "2:1: no directive or macro is called `.load_tile`"),
            ("s_nop 0\nload_tile v1", "2:1: no instruction or macro is called `load_tile`"),
            ("a: s_nop 0\na: s_endpgm", "2:1: the label `a` is defined already, on line 1"),
            (".extern t\ns_mov_b32 s0, t\ns_mov_b32 s0, u@abs32@lo\nk: s_mov_b32 s0, k+4", "main"),
        ],
    );
}

#[test]
fn vcc_may_be_left_out_where_the_encoding_implies_it() {
    for (text, opcode) in [
        ("v_cndmask_b32 v1, v0, v2", "V_CNDMASK_B32_e32"),
        ("v_cndmask_b32 v1, 0, 1", "V_CNDMASK_B32_sdwa"),
        ("v_cmp_eq_u32 vcc_lo, v1", "V_CMP_EQ_U32_e32"),
    ] {
        let code = load("gfx1030", text).unwrap().program.functions.remove(0).instructions;
        assert_eq!(code[0].opcode.name, opcode);
        assert!(code[0].sources().any(|source| source.to_string() == "vcc_lo"), "{text}");
    }
}

#[test]
fn a_file_is_for_one_target() {
    let text = |second| {
        let target = ".amdgcn_target \"amdgcn-amd-amdhsa--";
        format!("{target}gfx90a\"\ns_endpgm\n{target}{second}\"")
    };
    let expected = "3:17: the file is for gfx90a above and for gfx1030 here";
    check("", &[(&text("gfx1030"), expected), (&text("gfx90a"), "main: s_endpgm")]);
}

#[test]
fn the_assemblers_own_symbols_have_their_values() {
    let value = |target, before: &str, symbol: &str| {
        let loaded = load(target, &format!("{before}\ns_nop {symbol}")).unwrap();
        loaded.program.functions[0].instructions.last().unwrap().immediate()
    };
    let used = "v_mov_b32 v6, s9\nv_accvgpr_write_b32 a2, 0";
    assert_eq!(value("gfx90a", used, ".amdgcn.next_free_vgpr"), 7);
    assert_eq!(value("gfx90a", used, ".amdgcn.next_free_sgpr"), 10);
    assert_eq!(value("gfx90a", used, ".kernel.vgpr_count"), 11);
    let reset = format!("{used}\n.set .amdgcn.next_free_vgpr, 0\nv_mov_b32 v1, 0");
    assert_eq!(value("gfx90a", &reset, ".amdgcn.next_free_vgpr"), 2);
    assert_eq!(value("gfx90a", "", ".option.machine_version_stepping"), 10);
    assert_eq!(value("gfx10-3-generic", "", ".amdgcn.gfx_generation_minor"), 3);
    let asks = ".ifdef .option.machine_version_major\nn = 1\n.else\nn = 2\n.endif";
    assert_eq!(value("gfx906", asks, "n"), 2);
    assert_eq!(value("gfx906", &format!(".hsa_code_object_version 2,1\n{asks}"), "n"), 1);
    check(
        "",
        &[(
            ".if .amdgcn.gfx_generation_number\n.endif",
            "1:5: `.amdgcn.gfx_generation_number` depends on the processor",
        )],
    );
}

#[test]
fn an_instruction_of_an_included_file_is_placed_there() {
    let text = ".include \"tests/inputs/included.inc\"\n  twice";
    let function = load("gfx90a", text).unwrap().program.functions.remove(0);
    let places = function.instructions.iter().map(|instruction| {
        let (file, line) = function.listing.place_of(instruction.origin);
        format!("{}:{line}:{}", crate::ir::file_name(&file.name), file.line(line).trim())
    });
    assert_eq!(
        places.dedup().collect_vec(),
        ["included.inc:6:s_nop 2", "included.inc:8:twice", "k.s:2:twice"]
    );
}

#[test]
fn rocgdbs_listings_load() {
    let listing = include_str!("../../../tests/inputs/rocgdb.txt");
    assert_eq!(
        outcome("gfx90a", listing),
        "ns::k<int>(int*): s_load_dword s0, s[4:5], 0x0; s_cbranch_scc0 1; s_waitcnt lgkmcnt(0); \
         s_endpgm | helper(): s_nop 0; s_setpc_b64 s[30:31]"
    );
    let kernel = load("gfx90a", listing).unwrap().program.functions.remove(0);
    assert_eq!(kernel.blocks.len(), 3);
    assert_eq!(kernel.listing.describe(kernel.instructions[0].origin.source.unwrap()), "k.hip:7");
    let gapped = "0x100 <+0>:\ts_nop 0\n0x200 <+256>:\ts_endpgm";
    check("gfx90a", &[(gapped, "2:1: this address does not follow 0x100")]);
}

#[test]
fn compiler_explorers_output_loads() {
    let text = "void ns::k<1, 2>(float*, int):   ; @k\n\
        s_add_u32 s4, s4, ns::f<1, 2>(int, int)@rel32@lo+4\n s_endpgm\n\
        .set ns::k<1, 2>(float*, int).num_vgpr, max(1, f(int).num_vgpr)\n\
        \"g(int)\":\n s_endpgm\n__hip_cuid_1:\n .byte 0\n\
        amdhsa.kernels:\n  - .args:\namdhsa.target: amdgcn-amd-amdhsa--gfx90a\n";
    assert_eq!(
        outcome("", text),
        "void ns::k<1, 2>(float*, int): s_add_u32 s4, s4, ns::f<1, 2>(int, int)@rel32@lo+4; \
         s_endpgm | g(int): s_endpgm"
    );
}

#[test]
fn the_radeon_gpu_analyzers_output_loads() {
    let text = "; -- Disassembly --\nshader main\n  asic(GFX10)\n  type(PS)\n  wave_size(64)\n\
        \x20 s_cbranch_execz  label_0008  // 00000000: BF880001\n\
        \x20 exp  mrt0, v0, v0, v1, v1 done compr vm\nlabel_0008:\n  s_endpgm\nend\nNumVgprs = 4;";
    let shader = load("gfx1030", text).unwrap().program.functions.remove(0);
    assert_eq!((shader.instructions.len(), shader.target.wave), (3, WaveSize::Wave64));
    assert!(outcome("", text).contains("among gfx1010,"));
    let table = "Address, Opcode, Operands, Functional Unit, Cycles, Binary Encoding\n\
        0x000000,s_cbranch_scc0,\"label_0008\",Branch,4,BF840001\n\
        0x000004,s_mov_b32,\"s0, s1\",Scalar ALU,4,BE800001\nlabel_0008:\n\
        0x000008,s_endpgm,\"\",Flow Control,1,BF810000,";
    check(
        "gfx900",
        &[
            (table, "main: s_cbranch_scc0 label_0008; s_mov_b32 s0, s1; s_endpgm"),
            (
                "shader main\nvar x = s0\ns_nop 0\nend",
                "2:1: this is source for AMD's assembler SP3",
            ),
        ],
    );
}

#[test]
fn pasted_text_gets_its_cause_named() {
    let mir = "name: k\nbody:\u{a0}|\n  bb.0:\n    S_ENDPGM 0";
    check(
        "gfx90a",
        &[
            ("\u{1b}[1ms_nop\u{1b}[0m 0", "1:1: this is a terminal's colour code"),
            (" s\u{1b}[01;31m_nop 0\ns_endpgm", "1:3: this is a terminal's colour code"),
            ("> s_nop 0\n> s_endpgm", "1:1: this `>` is the mark of a diff or a quotation"),
            ("k.s\n7 s_nop 0\n8 s_endpgm", "2:1: expected the instruction alone, without a line"),
            ("s_nop 0\n8 s_endpgm", "2:1: expected an instruction; is `8` a line number?"),
            ("s_nop 0\n.ifdef\u{a0}A\n.endif", "2:7: this character, U+00A0, is a no-break space"),
            (mir, "2:6: this character, U+00A0, is a no-break space"),
            ("s_mov_b32 s0, \u{2013}1", "1:15: this character, U+2013, is a typographic dash"),
            ("s_nop 0\n.ident \u{201c}a\u{201d}", "2:8: this character, U+201C, is a typographic"),
            ("```asm\ns_nop 0\ns_endpgm\n```", "1:1: this is a code fence"),
            (" s_nop 0\n-s_nop 1\n+s_nop 2", "2:1: this `-` is the mark of a diff"),
            ("  9\tk:\n 10\t s_nop 0\n 11\t s_endpgm", "1:3: each line begins with its number"),
            ("s_nop 0 ; a\rs_nop 1\ns_endpgm", "1:12: this line ends in a bare carriage return"),
            ("s_nop 0 ; a\u{a0}\u{2013} ```\r\ns_endpgm\n", "main: s_nop 0; s_endpgm"),
            ("# Notes\n```\nmake\n```\n", "this is not AMD GPU code"),
        ],
    );
}
