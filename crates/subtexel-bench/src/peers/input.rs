//! Our frames in the form that the peers do best with.

use rayon::prelude::*;
use subtexel_frames::{DepthKind, InputFrame, SequenceInfo};

/// The near plane that the peers are told of. wgpu-ffx refuses one under 0.075.
pub const NEAR: f32 = 0.1;
const DEFAULT_FOV_Y: f32 = std::f32::consts::FRAC_PI_3;

/// The vertical field of view, or a usual one if the sequence has no camera.
pub fn fov_y(info: &SequenceInfo) -> f32 {
    info.camera.map_or(DEFAULT_FOV_Y, |camera| camera.fov_y)
}

/// The length of a view-space unit, given that the camera's near plane is presented as [`NEAR`].
pub fn metres_per_unit(info: &SequenceInfo) -> f32 {
    near(info) / NEAR
}

fn near(info: &SequenceInfo) -> f32 {
    info.camera.map_or(NEAR, |camera| camera.near)
}

/// Converts depth of any kind to `near / distance`.
pub fn make_depth_reversed_infinite(depth: &mut [f32], info: &SequenceInfo) {
    let near = near(info);
    let at_far_plane = info
        .camera
        .and_then(|camera| camera.far)
        .map_or(0.0, |far| near / far);
    let from_reversed = |value: f32| at_far_plane + value * (1.0 - at_far_plane);
    for value in depth {
        *value = match info.depth {
            DepthKind::Reversed => from_reversed(*value),
            DepthKind::Standard => from_reversed(1.0 - *value),
            DepthKind::Linear => near / value.max(near),
        };
    }
}

/// The motion of the closest pixel in each 3×3, in texture coordinates. Depth must be reversed.
///
/// wgpu-ffx accumulates along the caller's own motion texture, unscaled and undilated, where
/// FSR 3.1 proper uses the one that it prepared. This makes up for that.
pub fn dilated_uv_motion(frame: &InputFrame) -> Vec<[f32; 2]> {
    let [width, height] = frame.size().map(|side| side as usize);
    let around = |at: usize, side: usize| at.saturating_sub(1)..(at + 2).min(side);
    let dilate = |centre: usize| {
        let mut closest = centre;
        for y in around(centre / width, height) {
            for x in around(centre % width, width) {
                if frame.depth[y * width + x] > frame.depth[closest] {
                    closest = y * width + x;
                }
            }
        }
        let [x, y] = frame.motion[closest];
        [x / width as f32, y / height as f32]
    };
    (0..width * height).into_par_iter().map(dilate).collect()
}

#[cfg(test)]
mod tests {
    use subtexel_frames::{Camera, Picture};

    use super::*;

    #[test]
    fn every_kind_of_depth_gives_near_over_distance() {
        let (near, far, distance) = (0.5, 100.0, 8.0);
        let reversed = near * (far - distance) / (distance * (far - near));
        for (depth, far, stored) in [
            (DepthKind::Linear, None, distance),
            (DepthKind::Reversed, None, near / distance),
            (DepthKind::Reversed, Some(far), reversed),
            (DepthKind::Standard, Some(far), 1.0 - reversed),
        ] {
            let camera = Some(Camera {
                near,
                far,
                fov_y: 1.0,
            });
            let mut values = [stored];
            make_depth_reversed_infinite(
                &mut values,
                &SequenceInfo {
                    output_size: [1, 1],
                    depth,
                    camera,
                },
            );
            assert!(
                (values[0] - near / distance).abs() < 1e-6,
                "{depth:?}: {values:?}"
            );
        }
    }

    #[test]
    fn a_near_pixel_lends_its_motion_to_its_neighbours() {
        let color = Picture::from_fn([4, 2], |_, _| [0.0; 4]);
        let mut frame = InputFrame::new(color, vec![0.1; 8], vec![[0.0; 2]; 8]);
        (frame.depth[0], frame.motion[0]) = (0.9, [2.0, -1.0]);
        let (moved, still) = ([0.5, -0.5], [0.0; 2]);
        assert_eq!(
            dilated_uv_motion(&frame),
            [moved, moved, still, still].repeat(2)
        );
    }
}
