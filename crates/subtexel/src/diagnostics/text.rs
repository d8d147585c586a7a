//! The dump as text for people to read.

use std::fmt::{Display, Formatter, Result};

use super::{CameraDump, Diagnostics, GridPoint, Jitter, Velocity};

fn field(f: &mut Formatter<'_>, name: &str, value: impl Display) -> Result {
    writeln!(f, "  {name:<18} {value}")
}

fn size([width, height]: [u32; 2]) -> String {
    format!("{width}x{height}")
}

fn or_else(value: Option<f32>, otherwise: &str) -> String {
    value.map_or(otherwise.to_owned(), |value| value.to_string())
}

impl Display for Jitter {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{:.4?} pixels, {:.6?} clip", self.pixels, self.clip)
    }
}

impl Display for Diagnostics {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "Subtexel {}, {}", self.library, self.method)?;
        self.settings(f)?;
        writeln!(f, "\nTextures")?;
        for texture in &self.textures {
            let (whole, format, origin) = (size(texture.size), &texture.format, texture.origin);
            field(
                f,
                texture.role,
                format!("{whole} {format}, from {origin:?}"),
            )?;
        }
        camera(f, "Camera", self.camera.as_ref())?;
        camera(f, "Last frame's camera", self.previous_camera.as_ref())?;
        self.jitters(f)?;
        self.grids(f)?;
        if !self.warnings.is_empty() {
            writeln!(f, "\nWarnings\n  {}", self.warnings.join("\n  "))?;
        }
        Ok(())
    }
}

impl Diagnostics {
    fn settings(&self, f: &mut Formatter<'_>) -> Result {
        let jitter = if self.motion_has_jitter {
            "with"
        } else {
            "without"
        };
        let motion_size = self.motion_size.to_lowercase();
        field(f, "frames since reset", self.frames_since_reset)?;
        field(f, "render size", size(self.render_size))?;
        field(f, "output size", size(self.output_size))?;
        field(f, "ratio", format!("{:.3?}", self.ratio))?;
        field(f, "advised mip bias", format!("{:.2}", self.mip_bias))?;
        field(f, "jitter", self.jitter)?;
        field(f, "motion scale", format!("{:?}", self.motion_scale))?;
        field(
            f,
            "motion",
            format!("at {motion_size} size, {jitter} jitter"),
        )?;
        field(f, "depth mode", &self.depth_mode)?;
        field(f, "colour space", &self.color_space)?;
        field(f, "alpha", self.alpha)?;
        field(f, "pre-exposure", self.pre_exposure)?;
        field(f, "exposure", or_else(self.exposure, "on the GPU"))?;
        field(f, "sharpness", or_else(self.sharpness, "off"))
    }

    fn jitters(&self, f: &mut Formatter<'_>) -> Result {
        if self.jitter_history.is_empty() {
            return Ok(());
        }
        let phases = self.jitter_phase_count;
        writeln!(
            f,
            "\nJitter, oldest first, beside Halton(2, 3) with {phases} phases"
        )?;
        writeln!(f, "  {:<21}{:<21}phase", "given", "expected")?;
        self.jitter_history.iter().try_for_each(|record| {
            let (given, expected) = (record.given, record.expected);
            writeln!(f, "  {given:+.4?}   {expected:+.4?}   {}", record.phase)
        })
    }

    fn grids(&self, f: &mut Formatter<'_>) -> Result {
        let pixels =
            |velocity: Velocity| format!("{:+.2} {:+.2}", velocity.pixels[0], velocity.pixels[1]);
        let uv = |velocity: Velocity| format!("{:+.5} {:+.5}", velocity.uv[0], velocity.uv[1]);
        self.grid(f, "Motion in render pixels, previous - current", |point| {
            point.given.map(pixels)
        })?;
        self.grid(f, "Motion in UV", |point| point.given.map(uv))?;
        self.grid(f, "The camera's motion alone, in render pixels", |point| {
            point.from_camera.map(pixels)
        })?;
        self.grid(f, "The camera's motion alone, in UV", |point| {
            point.from_camera.map(uv)
        })?;
        self.grid(f, "Stored depth", |point| {
            Some(format!("{:.5e}", point.depth))
        })
    }

    /// One table with the texels' coordinates along its edges, unless `cell` has nothing to say.
    fn grid(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        cell: impl Fn(&GridPoint) -> Option<String>,
    ) -> Result {
        let points = || self.velocity_grid.iter().flatten();
        let Some(widest) = points().filter_map(&cell).map(|text| text.len()).max() else {
            return Ok(());
        };
        let width = widest + 3;
        write!(f, "\n{title}\n{:7}", "")?;
        for point in &self.velocity_grid[0] {
            write!(f, "{:>width$}", format!("x={}", point.texel[0]))?;
        }
        for row in self.velocity_grid.iter().filter(|row| !row.is_empty()) {
            write!(f, "\n  {:<5}", format!("y={}", row[0].texel[1]))?;
            for point in row {
                write!(f, "{:>width$}", cell(point).unwrap_or_default())?;
            }
        }
        writeln!(f)
    }
}

fn camera(f: &mut Formatter<'_>, title: &str, camera: Option<&CameraDump>) -> Result {
    let Some(camera) = camera else {
        return writeln!(f, "\n{title}: not given");
    };
    writeln!(f, "\n{title}")?;
    field(f, "eye", format!("{:.4?}", camera.eye))?;
    let angles = camera
        .field_of_view
        .map(|angles| format!("{angles:.2?} degrees"));
    field(
        f,
        "field of view",
        angles.as_deref().unwrap_or("orthographic"),
    )?;
    field(f, "jitter", camera.jitter)?;
    for (name, matrix) in [
        ("view", camera.view),
        ("projection", camera.projection),
        ("view-projection", camera.view_projection),
    ] {
        for row in 0..4 {
            let values = matrix.map(|column| format!("{:12.5}", column[row]));
            field(f, if row == 0 { name } else { "" }, values.join(" "))?;
        }
    }
    Ok(())
}
