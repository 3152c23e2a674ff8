use itertools::Itertools;

use crate::flow::Function;
use crate::ir::{AddressSpace, Instruction};
use crate::isa::Register;
use crate::load::{Loaded, Options, from_bytes};

fn load(target: &str, text: &str) -> Result<Loaded, String> {
    let options = Options { target: Some(target.into()), ..Options::default() };
    from_bytes("k.mir", text.as_bytes(), &options).map_err(|error| error.to_string())
}

/// A function whose code begins on line 4.
fn document(code: &str) -> String {
    format!("name: f\nbody: |\n  bb.0:\n    {}\n", code.replace('\n', "\n    "))
}

fn function(target: &str, text: &str) -> Function {
    let loaded = load(target, text).unwrap();
    assert_eq!(loaded.problems, []);
    loaded.program.functions.into_iter().exactly_one().unwrap()
}

fn first_problem(text: &str) -> String {
    match load("gfx900", text) {
        Ok(loaded) => loaded.problems.first().map_or("none".into(), ToString::to_string),
        Err(message) => message,
    }
}

fn registers(instruction: &Instruction) -> String {
    format!("{} < {}", instruction.destinations().join(" "), instruction.sources().join(" "))
}

#[test]
fn every_document_is_read_however_it_begins() {
    let body = "body: |\n  bb.0:\n    S_NOP 0\n    S_ENDPGM 0\n";
    for text in [
        format!("---\nname: a\n{body}...\n---\nname: b\n{body}...\n"),
        format!("name: a\n{body}...\nname: b\n{body}"),
        format!("name: a\n{body}... # done\n...\n# CHECK: b\n\nname: b\n{body}---\n"),
        format!("%YAML 1.2\n--- # first\n{body}name: a\n...\n{body}name: b\n"),
        format!(
            "--- |\n  define void @a() {{ ret void }}\n...\nname: a\n{body}---\nname: b\n{body}"
        ),
        format!("name: declared\n...\nname: a\n{body}---\nname: b\nframeInfo:\n{body}"),
        format!("name: a\n{body}---\nname: b\n{}", body.replace("body: |", "body : |+ # kept")),
        format!("name: a\n{body}---\nname: b\n{}", body.replace("0\n", "0\n# S_NOP 1\n")),
        format!("name: a\n{body}---\nname: b\n{}", body.replace("0\n", "0\n    # S_NOP 1\n")),
    ] {
        for text in [text.replace('\n', "\r\n"), text] {
            let loaded = load("gfx900", &text).unwrap();
            let sizes =
                loaded.program.functions.iter().map(|it| (&*it.name, it.instructions.len()));
            assert_eq!(sizes.collect_vec(), [("a", 2), ("b", 2)], "{text}");
            assert_eq!(loaded.problems, [], "{text}");
        }
    }
}

#[test]
fn no_part_of_a_file_is_passed_over() {
    const OUTSIDE: &str = "this code is outside a function's body";
    let good = document("S_ENDPGM 0");
    for (rest, place, message) in [
        ("name: g\nbody: |\n  bb.0:\n    S_NOP 0\n", "7:3", OUTSIDE),
        ("bb.1:\n  S_NOP 0\n", "5:1", OUTSIDE),
        ("$vgpr0 = FLAT_LOAD_DWORD $vgpr0_vgpr1, 0, 0 :: (load (s32))\n", "5:1", OUTSIDE),
        ("S_NOP 0\n", "5:1", "malformed YAML"),
        ("---\nname: g\nbdy: |\n  bb.0:\n", "8:3", OUTSIDE),
        ("---\nname: g\nbody: >\n  bb.0:\n", "8:3", OUTSIDE),
        ("---\nname: g\nbody: \"bb.0:\\n  S_NOP 0\"\n", "6:1", OUTSIDE),
        ("---\n  name: g\n  body: |\n    bb.0:\n", "8:5", OUTSIDE),
        ("...\n    S_NOP 0\n", "6:5", "malformed YAML"),
        ("...\nkey: value\n", "6:1", "this document is no function"),
        (
            "--- |\n  define void @g() { ret void }\n",
            "5:1",
            "an IR module must be the file's first",
        ),
    ] {
        let problem = first_problem(&format!("{good}{rest}"));
        assert!(problem.starts_with(&format!("{place}: {message}")), "{rest}: {problem}");
    }
    let run_on = format!("--- |\n  define void @f() {{ ret void }}\n{good}");
    assert_eq!(first_problem(&run_on), "3:1: expected `---` after the IR module");
    let unframed = "  $vgpr0 = V_MOV_B32_e32 0, implicit $exec\n  S_ENDPGM 0\n";
    assert!(first_problem(unframed).starts_with(&format!("1:3: {OUTSIDE}")));
    for quoted in [format!("/*\n{unframed}*/\ns_endpgm"), format!(";{unframed}")] {
        assert!(function("gfx900", &quoted).is_assembly());
    }
    let headless = "bb.1:\n# Machine code for function k:\nbb.0:\n# End machine code\n";
    assert!(first_problem(headless).starts_with("1:1: expected `# Machine code for function"));
    let numbered = "# Machine code for function k: NoVRegs\n0B\tbb.0:\n16B\t  S_ENDPGM 0\n";
    assert!(first_problem(numbered).starts_with("1:1: this dump has no line that begins"));
}

#[test]
fn no_part_of_a_line_is_passed_over() {
    const CUT_OFF: &str = "this memory operand is cut off";
    const COMMA: &str = "expected `,` or the end of the line";
    for (code, place, message) in [
        ("S_DCACHE_WB :: (store (s32)", "4:20", CUT_OFF),
        ("S_DCACHE_WB :: (store (s32), addrspace", "4:20", CUT_OFF),
        ("S_DCACHE_WB implicit $exec :: (store (s32)), (lo", "4:35", CUT_OFF),
        ("S_DCACHE_WB :: (store (s32) into `ptr poison)", "4:20", CUT_OFF),
        ("S_DCACHE_WB :: (store (s32)) (load (s32))", "4:34", COMMA),
        ("S_DCACHE_WB :: (stor (s32))", "4:20", "expected a memory operand"),
        ("S_DCACHE_WB :: (store (s32), adrspace 3)", "4:34", "a memory operand has no `adrspace`"),
        ("S_DCACHE_WB :: (store (s32), addrspace lds)", "4:34", "expected a number"),
        ("S_WAITCNT", "4:5", "`S_WAITCNT` has too few operands"),
        ("S_WAITCNT 0xf70", "4:16", COMMA),
        ("S_WAITCNT vmcnt(1)", "4:15", "expected a decimal number"),
        ("S_NOP $sgpr0", "4:11", "expected a decimal number"),
        ("S_NOP 0 S_ENDPGM 0", "4:13", COMMA),
        ("S_BARRIER S_ENDPGM 0", "4:15", "expected an operand"),
        ("S_BRANCH %bb.0 S_NOP 0", "4:14", "expected an operand"),
        ("// S_WAITCNT 0", "4:5", "expected an instruction"),
        ("S_NOP 0 /* open", "4:12", "a bracket, quote or comment is not closed"),
        ("$sgpr0 = S_ADD_U32 $sgpr1", "4:14", "`S_ADD_U32` has too few operands"),
        ("$sgpr0 = S_ADD_U32 $sgpr1 $sgpr2", "4:31", COMMA),
        ("$sgpr0 = S_MOV_B32 sgpr1", "4:24", "expected an operand"),
        ("$sgpr0 = S_MOV_B32 kiled $sgpr1", "4:24", "expected an operand"),
        ("sgpr0 = S_MOV_B32 0", "4:5", "expected a register"),
        ("S_MOV_B32 $sgpr0, 0", "4:15", "this is a result, which belongs before `=`"),
        ("$sgpr0 = S_CMP_EQ_U32 0", "4:5", "this is written as a result"),
        ("bb.1: S_NOP 0", "4:5", "expected a label's line to end in its `:`"),
        ("liveins: $sgpr0 S_NOP 0", "4:21", "expected a new line after the list"),
        ("BUNDLE { S_NOP 0\n}", "4:12", "expected an operand"),
        ("BUNDLE {\nS_NOP 0", "4:5", "this bundle has no `}`"),
        ("BUNDLE {\nbb.1:\n}", "4:5", "this bundle has no `}`"),
        ("}", "4:5", "this `}` closes no bundle"),
        ("%0:sreg_32 = S_MOV_B32 0\n$m0 = COPY %0", "5:16", "this MIR still has virtual registers"),
    ] {
        let problem = first_problem(&document(code));
        assert!(problem.starts_with(&format!("{place}: {message}")), "{code}: {problem}");
    }
}

#[test]
fn implicit_operands_count_wherever_they_stand_and_if_left_out() {
    for code in [
        "V_CMPX_LT_U32_e32 $vgpr4, $vgpr5, implicit-def $vcc, implicit-def $exec, implicit $exec",
        "implicit $vcc, implicit $exec = V_CMPX_LT_U32_e32 $vgpr4, $vgpr5, implicit $exec",
        "V_CMPX_LT_U32_e32\t$vgpr4,\t$vgpr5",
    ] {
        let compare = &function("gfx900", &document(code)).instructions[0];
        assert_eq!(compare.destinations().sorted().join(" "), "vcc exec", "{code}");
        assert_eq!(compare.sources().join(" "), "v4 v5 exec", "{code}");
        assert_eq!(compare.operands[0].role, crate::isa::Role::Src0, "{code}");
    }
}

#[test]
fn an_implicit_vcc_is_as_wide_as_the_wave() {
    let text = document("V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit $exec");
    let written = |target| function(target, &text).instructions[0].destinations().collect_vec();
    assert_eq!([written("gfx900"), written("gfx1030")], [[Register::VCC], [Register::VCC.low()]]);
}

#[test]
fn a_virtual_register_without_a_value_keeps_its_place() {
    let text = document("%1:vgpr_32 = V_ADD_U32_e32 undef %0:vgpr_32, $vgpr3, implicit $exec");
    let add = &function("gfx900", &text).instructions[0];
    assert_eq!(registers(add), " < v3 exec");
    assert_eq!(add.operands[0].role, crate::isa::Role::Src1);
}

#[test]
fn an_address_space_comes_from_the_ir_where_none_is_written() {
    use AddressSpace::{Flat, Global, Lds, Scratch};
    let module = "--- |
  @table = addrspace(3) global i32 poison
  @handle = global ptr addrspace(3) null
  define void @other(ptr addrspace(3) %flat) { ret void }
  define void @f(ptr addrspace(1) align 4 %global, ptr addrspace(3),
                 ptr %flat, { ptr, ptr addrspace(1) } %pair) #0 {
    %element = getelementptr { i32, ptr }, ptr addrspace(1) %global, i64 1
    %cast = addrspacecast ptr addrspace(1) %global to ptr
    %loaded = load ptr addrspace(3), ptr %flat
    %generic = load ptr, ptr addrspace(1) %global
    %slot = alloca ptr addrspace(1), align 8, addrspace(5)
    %\"a b\" = select i1 true, ptr addrspace(1) %global, ptr addrspace(1) null
    %second = extractvalue { ptr, ptr addrspace(1) } %pair, 1
    %2 = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
    ret void
  }
  attributes #0 = { nounwind
                    \"key\"=\"value\" }
...
";
    for (address, space) in [
        ("%ir.global", Global),
        ("%ir.0", Lds),
        ("%ir.flat", Flat),
        ("%ir.element + 8", Global),
        ("%ir.cast", Flat),
        ("%ir.loaded", Lds),
        ("%ir.generic", Flat),
        ("%ir.slot", Scratch),
        ("%ir.\"a b\"", Global),
        ("%ir.second", Global),
        ("%ir.2", Global),
        ("%ir.flat, addrspace 3", Lds),
        ("@table", Lds),
        ("@handle", Flat),
        ("`ptr addrspace(1) poison`", Global),
        ("`ptr addrspacecast (ptr addrspace(3) @table to ptr)`", Flat),
        ("`i32 addrspace(3)* undef`", Lds),
        ("got", Global),
        ("%stack.0", Scratch),
    ] {
        let code =
            format!("$vgpr0 = FLAT_LOAD_DWORD $vgpr0_vgpr1, 0, 0 :: (load (s32) from {address})");
        let function = function("gfx900", &format!("{module}{}", document(&code)));
        assert_eq!(function.instructions[0].memory[0].space, space, "{address}");
        assert_eq!(function.attributes.get("key"), Some("value"));
    }
}

#[test]
fn a_list_of_successors_cannot_hide_a_path() {
    let successors = |code: &str| {
        let function = function("gfx900", &document(&format!("{code}\nbb.1:\nbb.2:")));
        function.cfg.successors(crate::flow::BlockId::ENTRY).map(|block| block.0).collect_vec()
    };
    assert_eq!(successors("successors: %bb.1\nS_CBRANCH_SCC1 %bb.2, implicit $scc"), [1, 2]);
    assert_eq!(successors("successors: %bb.2\nS_CBRANCH_SCC1 %bb.2, implicit $scc"), [2, 1]);
    assert_eq!(successors("successors: %bb.2\nS_BRANCH %bb.2"), [2]);
    assert_eq!(successors("successors:\nS_TRAP 2"), [0_u32; 0]);
}

#[test]
fn what_is_left_unread_is_said_once() {
    let notices = |text: &str| load("gfx900", text).unwrap().notices;
    let quiet = document("INLINEASM &\"\", 1\nINLINEASM &\"; use $0\", 1 /* sideeffect */");
    assert_eq!(notices(&quiet), [""; 0]);
    let dump = "# Machine code for function k: NoVRegs\nbb.0:\n  S_ENDPGM 0\n";
    let whole = format!("{dump}# End machine code for function k.\n");
    for (text, expected) in [
        (document("INLINEASM &\"; a\\0A s_nop 0\", 1\nINLINEASM &v_nop, 1"), "line 4: the text of"),
        (document("%0:sreg_32 = S_MOV_B32 0"), "line 4: virtual registers that carry no value"),
        (dump.into(), "line 1: this dump has no `# End machine code`"),
        (whole.repeat(2), "line 5: of several dumps of one name"),
    ] {
        let notice = notices(&text).into_iter().exactly_one().unwrap();
        assert!(notice.starts_with(expected), "{notice}");
    }
}
