//! A private X display with the viewer on it.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use image::RgbImage;

/// Only a hung viewer gets this far.
const PATIENCE: Duration = Duration::from_secs(180);

/// A process that ends with the test, however that goes.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

/// The viewer's command, cut off from the desktop that the tests were started on.
pub fn viewer_command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_subtexel-viewer"));
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(variable);
    }
    command
}

/// The running viewer. Its window is at the origin of the screen.
pub struct Desktop {
    viewer: Process,
    _server: Process,
    display: String,
    window: String,
    lines: mpsc::Receiver<String>,
}

impl Desktop {
    /// Starts the viewer in `folder`, paused, and waits for its first picture.
    pub fn start(folder: &Path, arguments: &[&str]) -> Self {
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -screen 0 800x600x24".split(' '))
            .stdout(Stdio::piped())
            .spawn();
        let mut server = Process(server.expect("Xvfb is installed"));
        // Xvfb picks a free display, and prints its number when it is ready.
        let mut numbers = BufReader::new(server.0.stdout.take().unwrap()).lines();
        let display = format!(":{}", numbers.next().expect("Xvfb starts").unwrap());

        let viewer = viewer_command()
            .args(["--verbose", "--paused"])
            .args(arguments)
            .current_dir(folder)
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .stderr(Stdio::piped())
            .spawn();
        let mut viewer = Process(viewer.unwrap());
        let printed = BufReader::new(viewer.0.stderr.take().unwrap()).lines();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            printed
                .map_while(Result::ok)
                .try_for_each(|l| sender.send(l))
        });

        let mut desktop = Self {
            viewer,
            _server: server,
            display,
            window: String::new(),
            lines,
        };
        desktop.wait_for(&["paused at 0.000 s"]);
        desktop.window = desktop.xdotool("search --name Subtexel").trim().into();
        desktop.xdotool("windowfocus --sync WINDOW");
        desktop
    }

    /// Runs xdotool's commands, in which `WINDOW` stands for the viewer's.
    pub fn xdotool(&self, commands: &str) -> String {
        let output = Command::new("xdotool")
            .args(commands.replace("WINDOW", &self.window).split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is installed");
        assert!(output.status.success(), "{commands}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The next line that the viewer prints with all of `parts` in it.
    pub fn wait_for(&self, parts: &[&str]) -> String {
        loop {
            let line = self.lines.recv_timeout(PATIENCE);
            let line = line.unwrap_or_else(|error| panic!("no line with {parts:?}: {error}"));
            println!("{line}");
            if parts.iter().all(|part| line.contains(part)) {
                return line;
            }
        }
    }

    /// Sends input, and waits until the viewer reports all of `parts`.
    pub fn expect(&self, commands: &str, parts: &[&str]) -> String {
        self.xdotool(commands);
        self.wait_for(parts)
    }

    /// Presses the screenshot key, and reads the file from the viewer's `folder`.
    pub fn screenshot(&self, folder: &Path) -> RgbImage {
        let line = self.expect("key p", &["Saved "]);
        let path = folder.join(line.trim_start_matches("Saved "));
        image::open(path).unwrap().into_rgb8()
    }

    /// Sends input that should close the viewer, and checks that it ends well.
    pub fn expect_exit(mut self, commands: &str) {
        self.xdotool(commands);
        let end = loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => println!("{line}"),
                Err(end) => break end,
            }
        };
        assert_eq!(end, mpsc::RecvTimeoutError::Disconnected);
        assert!(self.viewer.0.wait().unwrap().success());
    }
}
