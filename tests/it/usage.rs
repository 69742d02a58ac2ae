//! What all commands share: exit statuses and completions.

use crate::support::Sandbox;

#[test]
fn bad_usage_ends_with_status_2() {
    let sandbox = Sandbox::new();
    for arguments in [&[][..], &["frobnicate"], &["completions", "--threads", "0"]] {
        assert_eq!(sandbox.run(arguments).status, 2, "{arguments:?}");
    }
}

#[test]
fn completions_name_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().ok(&["completions", shell]);
        assert!(script.contains("threads"), "{shell}");
    }
}
