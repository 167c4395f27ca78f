//! The command line.

fn main() -> std::process::ExitCode {
    magicbyte::cli::main()
}
