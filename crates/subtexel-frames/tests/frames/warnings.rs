use std::process::Command;

/// A logger is global and writes to standard error, so the test runs itself again to read that.
#[test]
fn only_our_own_warnings_are_printed() {
    const IS_CHILD: &str = "SUBTEXEL_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        subtexel_frames::print_warnings();
        log::warn!(target: "subtexel::upscaler", "running another method");
        log::info!(target: "subtexel::upscaler", "chatter");
        log::warn!(target: "wgpu_hal", "a driver's trouble");
        return;
    }
    let name = "warnings::only_our_own_warnings_are_printed";
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", name, "--nocapture"])
        .env(IS_CHILD, "1")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    assert_eq!(printed, "warning: running another method\n");
}
