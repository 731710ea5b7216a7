//! The `simulate` command.

fn main() -> std::process::ExitCode {
    needed_roll::main()
}
