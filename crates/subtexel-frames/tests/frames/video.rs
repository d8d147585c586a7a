use subtexel_frames::video::Reader;
use subtexel_frames::{Layout, Raster, Sample, Tiler};

use crate::assert_fails;

fn open(stream: &str) -> anyhow::Result<Reader<&[u8]>> {
    Reader::new(stream.as_bytes())
}

#[test]
fn a_header_keeps_its_parameters_and_its_frames_shape() {
    let stream = "YUV4MPEG2 W1440 H1080 F30000:1001 Ip A4:3 C422p10 XCOLORRANGE=FULL\n";
    let header = open(stream).unwrap().header;
    assert_eq!(header.to_string(), stream);
    let mut wide = header.resized([3840, 2160]).unwrap();
    wide.keep_shape_of(&header);
    assert_eq!(
        wide.to_string(),
        "YUV4MPEG2 W3840 H2160 F30000:1001 Ip A1:1 C422p10 XCOLORRANGE=FULL\n"
    );
}

#[test]
fn bad_streams_are_refused_by_name() {
    for (stream, word) in [
        ("", "empty"),
        ("RIFF", "not Y4M"),
        ("YUV4MPEG2 W2 H2", "cut short"),
        ("YUV4MPEG2 W2\n", "no H"),
        ("YUV4MPEG2 W0 H2\n", "empty"),
        ("YUV4MPEG2 W99999 H99999\n", "limit"),
        ("YUV4MPEG2 W99999999999 H2\n", "limit"),
        ("YUV4MPEG2 W2 H2 It\n", "interlaced"),
        ("YUV4MPEG2 W2 H2 C420p32\n", "C420p32"),
        ("YUV4MPEG2 W2 H2 Cé\n", "pixel format"),
    ] {
        assert_fails(open(stream), &[word]);
    }
    for (rest, word) in [
        ("FRA", "cut short"),
        ("FRAME\n123", "cut short"),
        ("x", "damaged"),
    ] {
        let stream = format!("YUV4MPEG2 W2 H2\nFRAME Xnote\n123456{rest}");
        let mut reader = open(&stream).unwrap();
        assert_eq!(reader.read_frame().unwrap().unwrap()[2].bytes, b"6");
        assert_fails(reader.read_frame(), &[word]);
    }
}

#[test]
fn chroma_stays_where_its_siting_puts_it() {
    let mut tiler = Tiler::open().unwrap();
    // Where the first chroma sample lies, in luma pixels from the corner, and the step to the next.
    for (name, first, step) in [
        ("420jpeg", [1.0, 1.0], [2.0, 2.0]),
        ("420mpeg2", [0.5, 1.0], [2.0, 2.0]),
        ("420paldv", [0.5, 0.5], [2.0, 2.0]),
        ("422", [0.5, 0.5], [2.0, 1.0]),
    ] {
        let ramps = |scale: f32| {
            move |x: u32, y: u32| {
                let at =
                    |axis: usize, index: u32| (first[axis] + step[axis] * index as f32) / scale;
                [at(0, x) / 64.0, at(1, y) / 64.0, 0.5, 1.0]
            }
        };
        let from = open(&format!("YUV4MPEG2 W47 H41 C{name}\n"))
            .unwrap()
            .header;
        let grid = from.grids(&from.resized([141, 123]).unwrap())[1];
        let size = from.planes().nth(1).unwrap().size;
        let layout = Layout::with_channels(size, 3, Sample::Bits(16));
        let result = tiler
            .upscale(&Raster::from_fn(layout, ramps(1.0)), &grid)
            .unwrap();
        // Three neighbours take in every phase of the filter.
        for axis in 0..2 {
            let error = |at| result.pixel(at, at)[axis] - ramps(3.0)(at, at)[axis];
            let shift = 64.0 * (30..33).map(error).sum::<f32>() / 3.0;
            // The wrong siting would move it by a third of a pixel.
            assert!(shift.abs() < 0.15, "{name}: {shift} pixels on axis {axis}");
        }
    }
}
