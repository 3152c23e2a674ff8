fn main() -> std::process::ExitCode {
    waitscope::main()
}
