fn main() -> std::process::ExitCode {
    splitscope::ui::cli::main()
}
