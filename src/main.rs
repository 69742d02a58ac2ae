//! The `twistbase` command.

fn main() -> std::process::ExitCode {
    twistbase::cli_main()
}
