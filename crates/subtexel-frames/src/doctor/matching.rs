//! Finding one patch in another picture, after Lucas and Kanade, in the inverse compositional form
//! of Baker and Matthews, "Lucas-Kanade 20 Years On" (2004).

use super::plane::{PATCH, Patch, Plane};

const AREA: f32 = (PATCH * PATCH) as f32;
const MAX_ITERATIONS: usize = 8;
const MAX_STEP_PIXELS: f32 = 1.0;
/// Blurring ties about this many pixels together, so their errors do not average out.
const PIXELS_PER_ERROR: f32 = 6.0;
/// Half floats round by about this much, in squared log brightness.
const ROUNDING_VARIANCE: f32 = 1e-8;

/// A patch to look for. It has no mean, so exposure does not matter.
pub struct Template {
    corner: [f32; 2],
    values: Patch,
    slopes: [Patch; 2],
    /// Sums of the slopes' products: xx, xy and yy.
    structure: [f32; 3],
    /// The mean that was removed.
    pub level: f32,
}

/// Where a template was found.
#[derive(Clone, Copy)]
pub struct Match {
    pub shift: [f32; 2],
    /// The sum of squared differences.
    pub cost: f32,
    /// The mean of the patch that was found.
    pub level: f32,
    /// The differences' projections on the template's slopes.
    pull: [f32; 2],
}

fn dot(a: &Patch, b: &Patch) -> f32 {
    let pairs = a.as_flattened().iter().zip(b.as_flattened());
    pairs.map(|(a, b)| a * b).sum()
}

fn remove_mean(patch: &mut Patch) -> f32 {
    let mean = patch.as_flattened().iter().sum::<f32>() / AREA;
    (patch.as_flattened_mut().iter_mut()).for_each(|value| *value -= mean);
    mean
}

impl Template {
    /// The patch at `corner`, which must be at least a pixel from every border.
    pub fn new(plane: &Plane, [left, top]: [usize; 2]) -> Self {
        let [mut values, mut across, mut down] = [[[0.0; PATCH]; PATCH]; 3];
        for row in 0..PATCH {
            for column in 0..PATCH {
                let (x, y) = (left + column, top + row);
                values[row][column] = plane.at(x, y);
                across[row][column] = 0.5 * (plane.at(x + 1, y) - plane.at(x - 1, y));
                down[row][column] = 0.5 * (plane.at(x, y + 1) - plane.at(x, y - 1));
            }
        }
        // An even ramp looks the same moved as brightened.
        let [level, ..] = [&mut values, &mut across, &mut down].map(remove_mean);
        Self {
            corner: [left as f32, top as f32],
            values,
            structure: [
                dot(&across, &across),
                dot(&across, &down),
                dot(&down, &down),
            ],
            slopes: [across, down],
            level,
        }
    }

    /// The sum of squared values.
    pub fn contrast(&self) -> f32 {
        dot(&self.values, &self.values)
    }

    /// The sum of squared slopes.
    pub fn steepness(&self) -> f32 {
        self.structure[0] + self.structure[2]
    }

    /// 1 where the texture has no direction, and 0 on a straight edge or with no texture.
    pub fn roundness(&self) -> f32 {
        4.0 * self.determinant() / self.steepness().powi(2).max(f32::MIN_POSITIVE)
    }

    fn determinant(&self) -> f32 {
        let [xx, xy, yy] = self.structure;
        xx * yy - xy * xy
    }

    /// The variance of a match's shift on each axis, in squared pixels.
    pub fn variance(&self, found: &Match) -> [f32; 2] {
        let noise = PIXELS_PER_ERROR * (found.cost / AREA + ROUNDING_VARIANCE);
        let [xx, _, yy] = self.structure;
        [yy, xx].map(|other| noise * other / self.determinant())
    }

    /// Compares the template with `plane` at one shift, unless that leaves the picture.
    pub fn compare(&self, plane: &Plane, shift: [f32; 2]) -> Option<Match> {
        let patch = plane.patch([self.corner[0] + shift[0], self.corner[1] + shift[1]])?;
        let offset = patch[0][0];
        let (mut sum, mut squares, mut pull) = (0.0, 0.0, [0.0; 2]);
        for (y, row) in patch.iter().enumerate() {
            for (x, value) in row.iter().enumerate() {
                let difference = value - offset - self.values[y][x];
                sum += difference;
                squares += difference * difference;
                pull[0] += difference * self.slopes[0][y][x];
                pull[1] += difference * self.slopes[1][y][x];
            }
        }
        Some(Match {
            shift,
            cost: (squares - sum * sum / AREA).max(0.0),
            level: offset + sum / AREA,
            pull,
        })
    }

    /// The best of some shifts. The earliest wins a tie.
    pub fn best_of(&self, plane: &Plane, shifts: impl Iterator<Item = [f32; 2]>) -> Option<Match> {
        let matches = shifts.filter_map(|shift| self.compare(plane, shift));
        matches.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// Follows the slopes from `start` until a step is under `tolerance` pixels.
    pub fn refine(&self, plane: &Plane, start: Match, tolerance: f32) -> Option<Match> {
        // This keeps a match from sliding along an edge.
        let damping = 0.01 * self.steepness() + f32::MIN_POSITIVE.sqrt();
        let [xx, xy, yy] = self.structure;
        let (xx, yy) = (xx + damping, yy + damping);
        let determinant = xx * yy - xy * xy;
        let mut found = start;
        for _ in 0..MAX_ITERATIONS {
            let [x, y] = found.pull;
            let step = [yy * x - xy * y, xx * y - xy * x]
                .map(|part| (part / determinant).clamp(-MAX_STEP_PIXELS, MAX_STEP_PIXELS));
            let shift = [found.shift[0] - step[0], found.shift[1] - step[1]];
            if step[0].abs().max(step[1].abs()) < tolerance {
                return Some(Match { shift, ..found });
            }
            found = self.compare(plane, shift)?;
        }
        Some(found)
    }
}
