//! Limits, broken tools and failing outputs: each ends with a message, and nothing is lost.
#![cfg(test)]

use tempfile::TempDir;

use super::{RACE, kernel, shell};

/// A folder with these files and a code object `k.hsaco`.
fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy("tests/inputs/matmul-gfx942.hsaco", folder.path().join("k.hsaco")).unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

#[track_caller]
fn is_refused(folder: &TempDir, line: &str, cause: &str) {
    let outcome = shell(line, folder.path());
    assert!(
        outcome.status == 2 && outcome.err.contains(cause),
        "{}: {}",
        outcome.status,
        outcome.err
    );
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let bomb = [b"CCOB\x03\0\x01\0".as_slice(), &32_u64.to_le_bytes(), &[0xff; 16]].concat();
    let nested = format!("s_nop {}0", "(".repeat(1000));
    let doubling = (0..12).map(|at| format!("x{at} = x{0} + x{0}\n", at + 1)).collect::<String>();
    let forward = format!("{doubling}x12 = 0\ns_nop x0\n");
    for (content, cause) in [
        (b"".as_slice(), "the file is empty"),
        (b"Dear reader,\n", "not AMD GPU code"),
        (&bomb, "an unpacked bundle may have 4096 MiB at most"),
        (b".rept 1 << 40\ns_nop 0\n.endr\n", "5000000 lines and 256 MiB at most"),
        (b".include \"k\"\n", "may nest 100 deep at most"),
        (nested.as_bytes(), "may nest 200 deep at most"),
        (forward.as_bytes(), "have 1000 uses at most"),
        (b"BB0:\ns_nop 0 ; bf800000\n(then repeated 2000000 times)\n", "1000000 repeats at most"),
        (b"v_mov_b32 v1024, 0\n", "from 0 up to 1023"),
        (b"name: f\nbody: |\n  bb.0:\n    $vgpr1024 = V_MOV_B32_e32 0\n", "`$vgpr1024`"),
    ] {
        is_refused(&folder_with(&[("k", content)]), "waitscope check k --target gfx900", cause);
    }
    let folder = folder_with(&[]);
    std::fs::File::create(folder.path().join("huge")).unwrap().set_len(1 << 31).unwrap();
    is_refused(&folder, "waitscope check huge", "a text may have 1024 MiB at most");
}

/// Enough of a kernel to fill any pipe.
fn long_kernel() -> TempDir {
    folder_with(&[("k.s", kernel("gfx900", &[RACE; 3000].join(" | ")).as_bytes())])
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = long_kernel();
    for command in ["insert", "explain", "explain --format json"] {
        let outcome =
            shell(&format!("(waitscope {command} k.s; echo $? >&2) | head -1"), folder.path());
        assert_eq!(outcome.err, "0\n", "{command}");
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
fn a_write_that_fails_leaves_the_earlier_file_whole() {
    let folder = long_kernel();
    let state =
        || (std::fs::read(folder.path().join("k.s")).unwrap(), shell("ls -A", folder.path()).out);
    let before = state();
    is_refused(
        &folder,
        "trap '' XFSZ; ulimit -f 8; waitscope insert k.s -o k.s",
        "cannot write k.s",
    );
    assert!(state() == before);
}
