//! Video from and to real ffmpeg processes.

use crate::{Desk, file_names};

/// ffmpeg, writing four frames of a smooth moving picture of this size as Y4M to its output.
fn source(size: &str, options: &str) -> String {
    format!(
        "ffmpeg -v error -f lavfi -i 'testsrc2=s=192x144:r=30000/1001,gblur=sigma=6' -frames:v 4 \
         -vf scale={size}:flags=area {options} -strict -1 -f yuv4mpegpipe"
    )
}

#[test]
fn every_pixel_format_passes_between_two_ffmpegs() {
    let desk = Desk::empty();
    for (format, range) in [
        ("yuv420p", "tv"),
        ("yuv420p", "pc"),
        ("yuv422p", "tv"),
        ("yuv444p", "pc"),
        ("yuv420p10le", "tv"),
        ("yuv422p10le", "pc"),
        ("yuv444p10le", "tv"),
        ("gray", "pc"),
    ] {
        let options = format!("-pix_fmt {format} -color_range {range}");
        let [small, large] = ["47:35", "94:70"].map(|size| source(size, &options));
        let probe = "ffprobe -v error -of csv=p=0 -count_frames -show_entries \
                     stream=width,height,pix_fmt,color_range,r_frame_rate,nb_read_frames";
        // ffmpeg's own Y4M writer misplaces deep chroma rows of an odd width.
        let small = if format.ends_with("10le") {
            source("48:36", &options)
        } else {
            small
        };
        let found = desk.text(&format!(
            "{small} - | $SUBTEXEL upscale - -o - --size 94x70 \
               | ffmpeg -v error -y -i - -strict -1 out.y4m
             {large} -y right.y4m; {probe} out.y4m"
        ));
        assert_eq!(found.trim(), format!("94,70,{format},{range},30000/1001,4"));

        let report = desk.text("ffmpeg -i out.y4m -i right.y4m -lavfi psnr -f null - 2>&1");
        let worst = report.rsplit_once("min:").unwrap().1.split(' ').next();
        let worst: f64 = worst.unwrap().parse().unwrap();
        assert!(worst > 35.0, "{format} {range}: {worst} dB");
    }
}

#[test]
fn files_pipes_and_ranges_of_frames_agree() {
    let desk = Desk::empty();
    desk.shell(&format!("{} in.y4m", source("24:18", "-pix_fmt yuv420p")));
    assert!(
        desk.upscale("in.y4m -o new/out.y4m")
            .contains("24x18 to 48x36 with spatial")
    );
    assert_eq!(file_names(&desk.path("new")), ["out.y4m"]);
    let whole = desk.bytes("new/out.y4m");
    let named_pipes = "mkfifo pipe; $SUBTEXEL upscale <(cat in.y4m) -o pipe & cat pipe; wait $!";
    assert!(desk.shell(named_pipes) == whole);

    let frame = "FRAME\n".len() + 48 * 36 * 3 / 2;
    let header = whole.len() - 4 * frame;
    let middle = [&whole[..header], &whole[header + frame..header + 3 * frame]].concat();
    assert!(desk.shell("$SUBTEXEL upscale in.y4m -o - --frames 1..2") == middle);
}

#[test]
fn mistakes_are_named_and_leave_nothing() {
    let desk = Desk::empty();
    desk.shell(&format!(
        "{} in.y4m; echo film > in.mp4",
        source("24:18", "-pix_fmt yuv420p")
    ));
    desk.refuse("in.mp4 -o out.y4m", &["not Y4M", "ffmpeg"]);
    desk.refuse("in.y4m -o out.mp4", &["as Y4M", "ffmpeg"]);
    desk.refuse("in.y4m -o in.y4m", &["would overwrite"]);
    desk.refuse("in.y4m -o out.y4m --method lite", &["spatial"]);
    desk.refuse("in.y4m -o out.y4m --frames 4..", &["no frames"]);
    desk.refuse("- -o out.y4m", &["standard input", "empty"]);
    assert_eq!(file_names(&desk.path("")), ["in.mp4", "in.y4m"]);
}
