//! The camera of a frame, and the motion that follows from two of them.

use crate::{
    DepthMode,
    matrix::{self, Matrix},
};

/// A frame's camera. Both matrices are lists of columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the world to view space. The world's origin must stay put between frames.
    pub view: [[f32; 4]; 4],
    /// From view space to clip space with y up, without jitter. Its z over w is the stored depth,
    /// unless that is linear. Perspective, orthographic and off-axis all work.
    pub projection: [[f32; 4]; 4],
}

/// Which pixels of a motion texture take their motion from depth and the [`Camera`] instead.
///
/// A frame with a camera and no motion texture takes all of it from the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CameraMotion {
    /// None, which saves a pass. The camera is only for diagnostics.
    Off,
    /// Those with zero motion at the farthest depth, and those whose motion is NaN.
    #[default]
    Sky,
    /// All with zero or NaN motion. Things that move with the camera must write a tiny value.
    WhereZero,
}

/// How a point moves between this frame's normalised device coordinates and the last one's.
pub(crate) struct Reprojection {
    /// The last frame's clip position, less this frame's `(x, y, z, 1)`. Small motion is
    /// lost in rounding if the shader takes that difference itself.
    pub change: Matrix,
    /// Gives the z of the sky from `(x, y, 0, 1)`.
    pub sky: [f64; 4],
}

impl Camera {
    pub(crate) fn is_perspective(&self) -> bool {
        self.projection[2][3] != 0.0
    }

    /// The projection, with a z that the shader can get from linear depth if that is stored.
    fn depth_projection(&self, depth: DepthMode) -> Matrix {
        let mut projection = matrix::widen(self.projection);
        if depth == DepthMode::Linear {
            // One over distance; or, with no perspective, distance along the view's -z.
            let z_row = match self.is_perspective() {
                true => [0.0, 0.0, 0.0, 1.0],
                false => [0.0, 0.0, -1.0, 0.0],
            };
            for (column, z) in projection.iter_mut().zip(z_row) {
                column[2] = z;
            }
        }
        projection
    }

    pub(crate) fn is_invertible(&self, depth: DepthMode) -> bool {
        let matrices = [matrix::widen(self.view), self.depth_projection(depth)];
        matrices
            .into_iter()
            .all(|each| matrix::inverse(each).is_some())
    }

    /// `None` if a matrix has no inverse.
    pub(crate) fn reprojection(&self, previous: &Self, depth: DepthMode) -> Option<Reprojection> {
        let view_from_clip = matrix::inverse(self.depth_projection(depth))?;
        let world_from_view = matrix::inverse(matrix::widen(self.view))?;
        let previous_from_view = matrix::product(matrix::widen(previous.view), world_from_view);
        let mut change = matrix::product(
            previous.depth_projection(depth),
            matrix::product(previous_from_view, view_from_clip),
        );
        (0..4).for_each(|index| change[index][index] -= 1.0);

        // The sky is infinitely far even when the far plane is not: its w in view space is 0.
        let [x, y, z, w] = view_from_clip.map(|column| column[3]);
        let sky = match self.is_perspective() {
            true => [-x / z, -y / z, 0.0, -w / z],
            false => [0.0, 0.0, 0.0, f64::from(depth == DepthMode::Standard)],
        };
        Some(Reprojection {
            change: if self == previous {
                Matrix::default()
            } else {
                change
            },
            sky,
        })
    }
}
