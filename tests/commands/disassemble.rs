//! Machine code, read with no other program.
#![cfg(test)]

use std::process::Command;

use object::{Object, ObjectSymbol, SymbolKind};

use super::{PROGRAM, finish, json, run};

const MATMUL: &str = "tests/inputs/matmul-gfx942.hsaco";

#[test]
fn a_listing_loads_again_as_the_same_code() {
    let listing = finish(Command::new(PROGRAM).args(["disassemble", MATMUL]).env("PATH", ""), "");
    assert_eq!((listing.status, &*listing.err), (0, ""));
    let direct = json(&["explain", MATMUL], "");
    let again = json(&["explain", "-", "--target", "gfx942"], &listing.out);
    let texts = |report: &serde_json::Value| -> Vec<_> {
        report["waits"].as_array().unwrap().iter().map(|wait| wait["text"].clone()).collect()
    };
    assert!(texts(&direct).len() > 10);
    assert_eq!(texts(&direct), texts(&again));
}

#[test]
fn what_precedes_the_first_function_is_printed_too() {
    let mut bytes = std::fs::read(MATMUL).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let kernel = file.symbols().find(|it| it.kind() == SymbolKind::Text).unwrap();
    let [whole, later] = [0, 256]
        .map(|by| [kernel.address() + by, kernel.size() - by].map(u64::to_le_bytes).concat());
    while let Some(at) = memchr::memmem::find(&bytes, &whole) {
        bytes[at..at + later.len()].copy_from_slice(&later);
    }
    let moved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&moved, bytes).unwrap();
    let [before, after] =
        [MATMUL, moved.path().to_str().unwrap()].map(|path| run(&["disassemble", path], "").out);
    assert!(after.contains("<.text>:") && !before.contains("<.text>:"));
    assert_eq!(after.matches(" // ").count(), before.matches(" // ").count());
}

#[test]
fn text_is_refused_and_the_old_option_is_accepted() {
    let refused = run(&["disassemble", "samples/saxpy.s"], "");
    assert!(refused.status == 2 && refused.err.contains("text, not a binary"), "{}", refused.err);
    assert_eq!(run(&["check", MATMUL, "--objdump", "nowhere"], "").status, 0);
}

#[test]
fn words_are_decoded_for_the_chips_that_llvm_cannot_disassemble() {
    // s_load_dword s1, s[2:3], 0x1 and s_mov_b32 s0, s1
    let code = ".long 0xc0008301\n.long 0xbe800301\ns_endpgm\n";
    for target in ["gfx600", "gfx700"] {
        let report = json(&["check", "-", "--target", target], code);
        assert_eq!(report["findings"][0]["rule"], "smem.read-after-load", "{report}");
    }
}
