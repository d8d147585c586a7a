//! Finds where the corners of one picture lie in another.

use bevy::prelude::*;
use subtexel_frames::{Picture, display_value};

const LANDMARKS: usize = 5;
const PATCH_RADIUS: i32 = 7;
const SEARCH_RADIUS: i32 = 4;
/// A corner this much weaker than the strongest is too faint to place.
const FAINTEST_CORNER: f32 = 0.1;

/// Display values, a little blurred so that aliasing and noise do not count as features.
pub struct Field {
    size: IVec2,
    values: Vec<Vec3>,
}

/// A corner of one field, as found in another.
#[derive(Debug)]
pub struct Landmark {
    pub place: IVec2,
    /// In pixels.
    pub offset: Vec2,
}

fn square(radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| ivec2(x, y)))
}

impl Field {
    /// What an effect does to a picture.
    pub fn change(without: &Picture, with: &Picture) -> Self {
        let display = |[r, g, b, _]: [f32; 4]| vec3(r, g, b).map(display_value);
        let pairs = without.pixels.iter().zip(&with.pixels);
        let sharp = Self {
            size: UVec2::from(with.size).as_ivec2(),
            values: pairs
                .map(|(&old, &new)| display(new) - display(old))
                .collect(),
        };
        let mean = |place| square(1).map(|step| sharp.at(place + step)).sum::<Vec3>() / 9.0;
        Self {
            size: sharp.size,
            values: sharp.places().map(mean).collect(),
        }
    }

    fn places(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
    }

    fn at(&self, place: IVec2) -> Vec3 {
        let IVec2 { x, y } = place.clamp(IVec2::ZERO, self.size - 1);
        self.values[(y * self.size.x + x) as usize]
    }

    /// The root mean square.
    pub fn strength(&self) -> f32 {
        let sum: f32 = self.values.iter().map(|value| value.length_squared()).sum();
        (sum / self.values.len() as f32).sqrt()
    }

    /// The smaller eigenvalue of the structure tensor (Shi and Tomasi, 1994).
    fn cornerness(&self, place: IVec2) -> f32 {
        let moments = square(PATCH_RADIUS / 2).map(|step| {
            let slope = |axis| self.at(place + step + axis) - self.at(place + step - axis);
            let (across, down) = (slope(IVec2::X), slope(IVec2::Y));
            vec3(across.dot(across), across.dot(down), down.dot(down))
        });
        let [xx, xy, yy] = moments.sum::<Vec3>().into();
        0.5 * (xx + yy - (xx - yy).hypot(2.0 * xy))
    }

    /// Its clearest corners, and how far each is off in `other`.
    pub fn landmarks_in(&self, other: &Self) -> Vec<Landmark> {
        let on_grid = self.places().filter(|&place| place % 3 == IVec2::ZERO);
        let mut corners: Vec<_> = on_grid
            .map(|place| (self.cornerness(place), place))
            .collect();
        corners.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut found: Vec<Landmark> = Vec::new();
        for &(cornerness, place) in &corners {
            if found.len() == LANDMARKS || cornerness < FAINTEST_CORNER * corners[0].0 {
                break;
            }
            let is_apart = |old: &Landmark| (old.place - place).abs().max_element() > PATCH_RADIUS;
            if found.iter().all(is_apart) {
                let offset = self.offset_in(other, place);
                found.push(Landmark { place, offset });
            }
        }
        found
    }

    fn offset_in(&self, other: &Self, place: IVec2) -> Vec2 {
        let mismatch = |offset: IVec2| -> f32 {
            let patch = square(PATCH_RADIUS).map(|step| place + step);
            patch
                .map(|at| self.at(at).distance_squared(other.at(at + offset)))
                .sum()
        };
        let tried = square(SEARCH_RADIUS).map(|offset| (mismatch(offset), offset));
        let (least, best) = tried.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        // The lowest point of a parabola through the best offset and its neighbours.
        let fraction = IVec2::AXES.map(|axis| {
            let (before, after) = (mismatch(best - axis), mismatch(best + axis));
            0.5 * (before - after) / (before + after - 2.0 * least)
        });
        best.as_vec2() + Vec2::from(fraction)
    }
}

#[test]
fn a_known_shift_is_measured() {
    let disc_at = |centre: Vec2| {
        let picture = Picture::from_fn([48, 48], |x, y| {
            [(5.0 - centre.distance(uvec2(x, y).as_vec2())).clamp(0.0, 1.0); 4]
        });
        Field::change(&Picture::from_fn([48, 48], |_, _| [0.0; 4]), &picture)
    };
    let (centre, shift) = (vec2(24.0, 24.0), vec2(1.5, -2.0));
    let landmarks = disc_at(centre).landmarks_in(&disc_at(centre + shift));
    assert!(landmarks[0].offset.distance(shift) < 0.2, "{landmarks:?}");
}
