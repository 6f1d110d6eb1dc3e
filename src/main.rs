fn main() -> std::process::ExitCode {
    git_medic::main()
}
