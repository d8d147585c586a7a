//! The camera's own movement, fitted to the declared motion of the geometry.

use super::checks::depth::Reading;
use super::reprojection::Step;
use super::statistics::{LeastSquares, agreement, dot, median, quantile};

const CELLS_SURVEYED: usize = 1000;
const CELLS_FITTED: usize = 300;
const MIN_CELLS: usize = 20;
const ITERATIONS: usize = 6;
/// A sky box is the farthest thing in view, and at least this many times past the typical one.
const SKY_DISTANCE: f64 = 30.0;

/// Pan, tilt, their perspective, roll, zoom, and translation on three axes.
type Terms = [f64; 9];

/// How a still world would move in one frame.
pub struct CameraMotion<'a> {
    pub step: &'a Step<'a>,
    reading: Reading,
    /// The nearness of typical geometry, and the most that the sky has.
    typical: f64,
    horizon: f64,
    solution: Terms,
}

impl<'a> CameraMotion<'a> {
    /// Fits the geometry that has motion, ignoring what moves on its own. With too little of it,
    /// the camera is taken to stand still, and there is no result.
    pub fn fit(step: &'a Step<'a>, reading: Reading) -> Option<Self> {
        let grid = &step.current.grid;
        let nearness = |cell: usize| f64::from(reading.nearness(grid.depth[cell]));
        let survey = || grid.some_cells(CELLS_SURVEYED).map(nearness);
        let typical = median(survey().filter(|&nearness| nearness > 0.0))?;
        let mut camera = Self {
            step,
            reading,
            typical,
            horizon: (1.5 * quantile(survey(), 0.0)?).min(typical / SKY_DISTANCE),
            solution: [0.0; 9],
        };
        let geometry =
            (grid.some_cells(CELLS_FITTED)).filter(|&cell| !camera.is_sky(grid.depth[cell]));
        let equations: Vec<_> = (geometry
            .clone()
            .filter(|&cell| step.has_motion(grid.motion[cell])))
        .flat_map(|cell| {
            let terms = camera.terms(grid.position(cell), nearness(cell));
            terms
                .into_iter()
                .zip(step.motion(grid.motion[cell]).map(f64::from))
        })
        .filter(|(terms, motion)| (dot(terms, terms) + motion).is_finite())
        .collect();
        if equations.len() / 2 < MIN_CELLS.max(geometry.count() / 3) {
            return None;
        }
        for _ in 0..ITERATIONS {
            let residuals =
                (equations.iter()).map(|(terms, motion)| motion - dot(terms, &camera.solution));
            let reach = 2.0 * quantile(residuals.clone().map(f64::abs), 0.6)? + 0.01;
            let mut fit = LeastSquares::EMPTY;
            for ((terms, motion), residual) in equations.iter().zip(residuals) {
                fit.add(terms, *motion, agreement(residual, reach).powi(2));
            }
            camera.solution = fit.solve();
        }
        Some(camera)
    }

    pub fn is_sky(&self, depth: f32) -> bool {
        f64::from(self.reading.nearness(depth)) <= self.horizon
    }

    /// The motion, in pixels, of a cell of the current frame if it stands still in the world.
    pub fn at(&self, cell: usize) -> [f32; 2] {
        let grid = &self.step.current.grid;
        let nearness = self.reading.nearness(grid.depth[cell]).into();
        (self.terms(grid.position(cell), nearness)).map(|terms| dot(&terms, &self.solution) as f32)
    }

    /// For each axis, what a point's motion gains from each part of the camera's.
    fn terms(&self, position: [f32; 2], nearness: f64) -> [Terms; 2] {
        let size = self.step.current.sampling.size.map(f64::from);
        let [x, y] = [0, 1].map(|axis| (f64::from(position[axis]) - 0.5 * size[axis]) / size[1]);
        let near = nearness / self.typical;
        [
            [1.0, 0.0, x * x, x * y, -y, x, near, 0.0, near * x],
            [0.0, 1.0, x * y, y * y, x, y, 0.0, near, near * y],
        ]
    }
}
