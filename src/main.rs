fn main() -> std::process::ExitCode {
    splitscope::cli::main()
}
