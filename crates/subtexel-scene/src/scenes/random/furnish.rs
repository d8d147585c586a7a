//! Fills a random scene with props, clear of the cameras' lane.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Mat4, Vec2, Vec3, vec3};

use super::kit::Kit;
use crate::dice::Dice;
use crate::props::buildings::House;
use crate::props::{effects, machines, place, plants, street};
use crate::shapes::{Shapes, heading};
use crate::{Lamp, Material, Part, Scene};

/// How far everything keeps from the middle of the lane, in metres.
const CLEARANCE: f32 = 0.8;
/// Keeps a software rasteriser usable.
const MODEL_TRIANGLE_BUDGET: usize = 130_000;

type AddProp<Yard> = fn(&mut Yard);

pub(super) struct Yard<'a> {
    pub scene: &'a mut Scene,
    pub dice: &'a mut Dice,
    pub kit: &'a Kit,
    /// The radius of the cameras' lane.
    pub lane: f32,
    /// The radius of the ring of houses.
    pub radius: f32,
    pub night: bool,
}

impl Yard<'_> {
    pub fn furnish(&mut self) {
        self.lay_ground();
        self.build_houses();
        // Each kind of prop is absent from some scenes and plentiful in others.
        let props: [(u32, AddProp<Self>); 16] = [
            (9, Self::add_tree),
            (14, Self::add_bush),
            (16, Self::add_grass),
            (10, Self::add_fence),
            (9, Self::add_sign),
            (4, Self::add_screen),
            (4, Self::add_lamp),
            (16, Self::add_clutter),
            (5, Self::add_baubles),
            (3, Self::add_pylon),
            (5, Self::add_wheel),
            (3, Self::add_flag),
            (3, Self::add_glass),
            (9, Self::add_wires),
            (8, Self::add_flier),
            (4, Self::add_particles),
        ];
        for (most, add) in props {
            for _ in 0..self.dice.count(0, most).max(self.dice.count(0, most)) {
                add(self);
            }
        }
        self.add_models();
    }

    /// A place for something that reaches `reach` metres from its origin.
    fn spot(&mut self, reach: f32) -> Mat4 {
        let inner = self.lane - CLEARANCE - reach;
        let outer = self.lane + CLEARANCE + reach;
        let distance = match self.dice.chance(0.4) && inner > 0.0 {
            true => inner * self.dice.range(0.0, 1.0).sqrt(),
            false => outer + (self.radius - outer).max(0.0) * self.dice.range(0.0, 1.0).powi(2),
        };
        place(heading(self.dice.angle()) * distance, self.dice.angle())
    }

    fn put(&mut self, reach: f32, parts: impl Into<Vec<Part>>) {
        let at = self.spot(reach);
        self.scene.add(at, parts);
    }

    fn plant(&mut self, reach: f32, parts: impl Into<Vec<Part>>) {
        let wind = if self.dice.chance(0.6) {
            self.dice.log_range(0.005, 0.05)
        } else {
            0.0
        };
        let at = self.spot(reach);
        self.scene.add_moving(parts, plants::sway(at, wind));
    }

    fn lay_ground(&mut self) {
        let ground = Part::new(
            Shapes::new().floor(160.0).finish(),
            self.kit.surface(self.dice, 3.0),
        );
        self.scene
            .add(place(Vec3::ZERO, self.dice.angle()), [ground]);
        for layer in 0..self.dice.count(2, 7) {
            let size = vec3(self.dice.range(2.0, 9.0), 0.03, self.dice.range(1.5, 5.0));
            let slab = Shapes::new()
                .cuboid(Vec3::Y * 0.012 * layer as f32, size)
                .finish();
            let slab = Part::new(slab, self.kit.surface(self.dice, 2.0));
            self.put(0.0, [slab]);
        }
    }

    fn build_houses(&mut self) {
        let count = self.dice.count(12, 18);
        let width = 2.0 * self.radius * (PI / count as f32).tan();
        let standing = self.dice.weighted(&[(3, 1.0), (2, 0.8), (1, 0.4)]);
        for index in 0..count {
            let bearing = index as f32 / count as f32 * TAU;
            let setback = self.dice.range(0.0, 1.5);
            let at = place(heading(bearing) * (self.radius + setback), bearing + PI);
            let wall = self.kit.surface(self.dice, 3.0);
            if !self.dice.chance(standing) {
                let (height, leaves) =
                    (self.dice.range(5.0, 9.0), self.dice.pick(&self.kit.leaves));
                self.scene
                    .add(at, plants::tree(self.dice, height, leaves.clone(), wall));
            } else if self.dice.chance(0.25) {
                let size = vec3(width, self.dice.range(2.5, 9.0), 2.0);
                let block = Shapes::new()
                    .cuboid(size * vec3(0.0, 0.5, -0.5), size)
                    .finish();
                self.scene.add(at, [Part::new(block, wall)]);
            } else {
                let house = House {
                    width,
                    storeys: self.dice.count(1, 4),
                    wall,
                    roof: self.kit.surface(self.dice, 2.5),
                    glow: if self.night {
                        self.dice.log_range(0.3, 3.0)
                    } else {
                        0.0
                    },
                };
                self.scene.add(at, house.build(self.dice));
            }
        }
    }

    fn add_tree(&mut self) {
        let (height, leaves) = (self.dice.range(2.5, 6.0), self.dice.pick(&self.kit.leaves));
        let bark = self.kit.surface(self.dice, 1.0);
        let tree = plants::tree(self.dice, height, leaves.clone(), bark);
        self.plant(height * 0.4, tree);
    }

    fn add_bush(&mut self) {
        let (radius, leaves) = (self.dice.range(0.3, 0.8), self.dice.pick(&self.kit.leaves));
        let bush = plants::crown(self.dice, Vec3::Y * radius * 0.8, radius, leaves.clone());
        self.plant(radius + 0.3, [bush]);
    }

    fn add_grass(&mut self) {
        let (radius, height) = (self.dice.range(0.4, 1.1), self.dice.range(0.2, 0.8));
        let green = vec3(self.dice.range(0.05, 0.35), 0.28, 0.04);
        let grass = plants::grass(self.dice, radius, height, green);
        self.plant(radius * 0.5, [grass]);
    }

    /// Fences run roughly along the lane, so that they can be near it.
    fn add_fence(&mut self) {
        let (length, height) = (self.dice.range(2.0, 4.5), self.dice.range(0.9, 2.6));
        let position = self.spot(0.7).w_axis.truncate();
        let at = place(
            position,
            position.x.atan2(position.z) + self.dice.spread(0.2),
        );
        if self.dice.chance(0.35) {
            return self
                .scene
                .add(at, street::chain_link(self.dice, length, height));
        }
        let (mut bars, end) = (Shapes::new(), Vec3::X * length / 2.0);
        let radius = self.dice.log_range(0.004, 0.03);
        let spacing = 0.05 + radius * self.dice.range(3.0, 10.0);
        street::railing(&mut bars, [-end, end], height, spacing, radius);
        (self.scene).add(at, [Part::new(bars.finish(), Kit::finish(self.dice))]);
    }

    fn add_sign(&mut self) {
        let face = self.dice.pick(&self.kit.pictures).clone();
        let width = self.dice.range(0.7, 2.0);
        let height = width / face.color_map.as_ref().map_or(1.0, |map| map.aspect());
        let board = street::board(face, [width, height], self.dice.range(0.2, 1.6));
        self.put(width / 2.0, board);
    }

    fn add_screen(&mut self) {
        let glow = Material::glowing(Vec3::splat(self.dice.log_range(0.8, 4.0)));
        let direction = Vec2::from_angle(self.dice.count(0, 3) as f32 * FRAC_PI_2);
        let velocity = direction * self.dice.log_range(0.03, 1.0);
        let side = self.dice.range(1.0, 2.4);
        let (at, face) = (
            self.spot(side / 2.0),
            glow.textured(self.kit.screen.clone()),
        );
        effects::add_screen(self.scene, at, face, [side; 2], velocity);
    }

    fn add_lamp(&mut self) {
        let (at, tint) = (self.spot(0.2), self.dice.hue(0.55));
        self.scene.add(at, street::lamp_post(tint * 30.0));
        let color = tint * self.dice.log_range(4.0, 20.0);
        let (rate, habit) = (self.dice.log_range(2.0, 14.0), self.dice.count(0, 5));
        let position = at.transform_point3(street::LANTERN);
        self.scene.lamps.push(Box::new(move |time| {
            let wave = (time * rate + position.x).sin();
            let (gain, swing) = match habit {
                0 => (1.0 + 0.8 * wave, 0.0),
                1 => (if wave > 0.0 { 1.0 } else { 0.05 }, 0.0),
                2 => (1.0, 1.5),
                _ => (1.0, 0.0),
            };
            Lamp {
                position: position + heading(time * rate / 3.0) * swing,
                color: color * gain,
            }
        }));
    }

    fn add_clutter(&mut self) {
        let surface = self.kit.surface(self.dice, 1.5);
        let (size, mut shapes) = (self.dice.range(0.5, 1.5), Shapes::new());
        match self.dice.count(0, 5) {
            0 => return self.put(0.9, street::bench(surface)),
            1 => return self.put(0.4, street::barrel(surface)),
            2 => shapes.ball(Vec3::Y * size * 0.4, size * 0.6),
            3 => shapes.rod(Vec3::ZERO, Vec3::Y * 6.0, size * 0.25),
            _ => shapes.cuboid(Vec3::Y * size / 2.0, vec3(size, size * 1.5, size * 0.8)),
        };
        self.put(size * 0.7, [Part::new(shapes.finish(), surface)]);
    }

    fn add_baubles(&mut self) {
        let baubles = street::baubles(self.dice);
        self.put(0.7, [baubles]);
    }

    fn add_pylon(&mut self) {
        let (height, radius) = (self.dice.range(4.0, 9.0), self.dice.log_range(0.006, 0.025));
        let pylon = street::pylon(height, radius, Kit::finish(self.dice));
        self.put(0.7, [pylon]);
    }

    fn add_wheel(&mut self) {
        let (radius, finish) = (self.dice.range(0.5, 1.5), Kit::finish(self.dice));
        let hub = Vec3::Y * (radius + self.dice.range(0.1, 1.0));
        let (at, speed) = (
            self.spot(radius),
            self.dice.log_range(0.1, 4.0) * self.dice.sign(),
        );
        self.scene
            .add(at, [machines::trestle(hub, 0.03, finish.clone())]);
        let (spokes, thickness) = (self.dice.count(8, 28), self.dice.log_range(0.004, 0.025));
        let wheel = machines::wheel(radius, spokes, thickness, finish);
        self.scene.add_moving([wheel], move |time| {
            at * Mat4::from_translation(hub) * Mat4::from_rotation_z(time * speed)
        });
    }

    fn add_flag(&mut self) {
        let (at, cloth) = (self.spot(1.4), self.kit.surface(self.dice, 1.0));
        effects::add_flag(self.scene, at, self.dice.range(1.8, 4.5), cloth);
    }

    fn add_glass(&mut self) {
        let pane = street::board(street::tinted_glass(self.dice), [1.6, 2.0], 0.1);
        self.put(0.8, pane);
    }

    fn add_wires(&mut self) {
        let bearing = self.dice.angle();
        let [from, to] = [bearing, bearing + self.dice.range(1.8, PI)].map(|bearing| {
            heading(bearing) * (self.radius + 1.0) + Vec3::Y * self.dice.range(3.0, 7.0)
        });
        let path = street::hanging(from, to, self.dice.range(0.2, 1.0));
        let parts = match self.dice.count(0, 4) {
            0 => vec![street::bunting(self.dice, path)],
            1 => street::string_lights(path, self.dice.hue(0.6) * self.dice.log_range(3.0, 80.0))
                .into(),
            _ => {
                let (mut wires, radius) = (Shapes::new(), self.dice.log_range(0.004, 0.025));
                for strand in 0..self.dice.count(1, 4) {
                    wires.curve(20, radius, |t| path(t) + Vec3::Y * 0.25 * strand as f32);
                }
                vec![Part::new(wires.finish(), Kit::finish(self.dice))]
            }
        };
        self.scene.add(Mat4::IDENTITY, parts);
    }

    /// A way round the yard, parallel to the lane, at up to `top_speed` metres a second.
    fn circuit(&mut self, reach: f32, top_speed: f32) -> impl Fn(f32) -> Mat4 + Copy + use<> {
        let radius = self.spot(reach).w_axis.truncate().length();
        let speed = self.dice.log_range(top_speed / 25.0, top_speed) * self.dice.sign();
        let start = self.dice.angle();
        move |time| {
            let bearing = start + time * speed / radius.max(1.0);
            place(
                heading(bearing) * radius,
                bearing + FRAC_PI_2 * speed.signum(),
            )
        }
    }

    fn add_flier(&mut self) {
        let (circuit, height) = (self.circuit(0.7, 14.0), self.dice.range(0.6, 3.2));
        let (axis, spin) = (self.dice.direction(), self.dice.spread(3.0));
        let path = move |time: f32| {
            let bob = 0.3 * (time * spin).sin();
            circuit(time) * Mat4::from_translation(Vec3::Y * (height + bob))
        };
        let (size, mut shapes) = (self.dice.range(0.3, 0.8), Shapes::new());
        match self.dice.count(0, 3) {
            0 => return machines::add_drone(self.scene, self.dice.paint(), path),
            1 => shapes.ball(Vec3::ZERO, size * 0.6),
            2 => shapes.rod(Vec3::X * -0.7, Vec3::X * 0.7, size * 0.04),
            _ => shapes.cuboid(Vec3::ZERO, Vec3::splat(size)),
        };
        let body = Part::new(shapes.finish(), self.kit.surface(self.dice, 1.0));
        (self.scene).add_moving([body], move |t| {
            path(t) * Mat4::from_axis_angle(axis, t * spin)
        });
    }

    fn add_particles(&mut self) {
        let position = self.spot(0.6).w_axis.truncate();
        let origin = position + Vec3::Y * self.dice.range(0.2, 1.5);
        let mut emitter = match self.dice.count(0, 4) {
            0 => return effects::add_brazier(self.scene, position),
            1 => effects::smoke(origin),
            2 => effects::spray(origin, self.dice.log_range(0.3, 2.0)),
            _ => effects::sparks(origin),
        };
        if emitter.additive {
            emitter.color = (self.dice.hue(0.8) * self.dice.log_range(1.5, 30.0)).extend(1.0);
            emitter.radius = [self.dice.log_range(0.012, 0.07), 0.01];
            emitter.scatter = self.dice.log_range(0.3, 3.0);
            emitter.lift = self.dice.range(-3.0, 0.5);
            emitter.count = self.dice.count(30, 250);
        }
        self.scene.emitters.push(emitter);
    }

    fn add_models(&mut self) {
        let mut budget = MODEL_TRIANGLE_BUDGET;
        for model in self
            .kit
            .models
            .iter()
            .cycle()
            .take(4 * self.kit.models.len())
        {
            let Some(left) = budget.checked_sub(model.triangle_count()) else {
                continue;
            };
            budget = left;
            let animations = model.animation_count() as u32;
            let animation = (animations > 0).then(|| self.dice.count(0, animations - 1) as usize);
            let size = self.dice.range(1.5, 3.2);
            let (model, fit) = (model.clone(), model.fit(animation, size));
            let top_speed = if animation.is_some() { 5.0 } else { 3.0 };
            let circuit = self.circuit(size * 0.6, top_speed);
            let travel = f32::from(self.dice.chance(0.45));
            let (turn, offset) = (
                place(Vec3::ZERO, self.dice.spread(1.0)),
                self.dice.range(0.1, 9.0),
            );
            self.scene.objects.push(Box::new(move |time| {
                let transform = circuit(time * travel) * turn * fit;
                let parts = model.pose(animation, time + offset).into_iter();
                parts.map(|part| part.moved(transform)).collect()
            }));
        }
    }
}
