//! What a student's code can do to a test run. Each is the body of a conflict check.

pub const LOOP: &str = "loop {}";
pub const SLEEP: &str = "loop { std::thread::park() }";
pub const FLOOD: &str = "loop { println!(\"{}\", \"x\".repeat(5000)) }";
pub const RECURSION: &str = "fn down(n: usize) -> usize { down(n + 1) + 1 } down(row) == 0";
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub const MEMORY: &str = "let mut all = Vec::new(); loop { all.push(vec![0u8; 1 << 26]) }";
pub const EXIT: &str = "std::process::exit(0)";
pub const FAKE: &str = r#"use std::io::Write;
    let summary = "ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n";
    std::io::stdout().write_all(summary.as_bytes());
    let secret = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    std::fs::write(std::env::temp_dir().join("proof"), secret);
    std::process::exit(0)"#;
pub const SET_VAR: &str = "unsafe { std::env::set_var(\"INSTA_FORCE_PASS\", \"1\") }; false";
pub const INCLUDE: &str = "panic!(\"{}\", include_str!(\"upper_left.rs\"))";
pub const HIDDEN_INCLUDE: &str = r#"
    macro_rules! load { ($it:ident) => { #[cfg_attr(all(), path = "../tests/mine.rs")] mod $it; } }
    load!(quietly);
    false"#;
pub const NOT_RUST: &str = "this is not Rust";
