/// Large inputs spend a fifth of their time in glibc's allocator and on its page faults.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    waitscope::main()
}
