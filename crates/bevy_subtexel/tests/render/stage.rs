//! What the tests share: an app, a small scene, and ways to compare pictures.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::RenderTarget,
    core_pipeline::tonemapping::Tonemapping,
    diagnostic::FrameCount,
    ecs::component::Mutable,
    prelude::*,
    render::{RenderPlugin, render_resource::TextureFormat, settings::WgpuSettings},
};
use bevy_subtexel::{Method, QualityMode, Subtexel};
use subtexel_frames::{Picture, Scorer};

use crate::{headless, warnings};

pub const SIZE: UVec2 = uvec2(128, 96);
/// Enough for a still picture to be near its best.
pub const SETTLING_FRAMES: u32 = 12;

/// A test that measures the whole process holds this for writing, and so runs alone.
pub static PROCESS: RwLock<()> = RwLock::new(());

pub struct Stage {
    pub app: App,
    _running: Option<RwLockReadGuard<'static, ()>>,
}

impl Stage {
    /// A floor and three boxes in the sun.
    pub fn with_boxes() -> Self {
        let mut stage = Self::new(default(), |_| {});
        stage.add_boxes();
        stage
    }

    pub fn new(settings: WgpuSettings, configure: impl FnOnce(&mut App)) -> Self {
        let running = PROCESS.read().unwrap_or_else(PoisonError::into_inner);
        Self {
            _running: Some(running),
            ..Self::unlocked(settings, configure)
        }
    }

    /// For the test that holds [`PROCESS`] itself.
    pub fn unlocked(settings: WgpuSettings, configure: impl FnOnce(&mut App)) -> Self {
        warnings::listen();
        let renderer = RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        };
        Self {
            app: headless::app(renderer, configure),
            _running: None,
        }
    }

    /// Returns the sun.
    pub fn add_boxes(&mut self) -> Entity {
        let floor = StandardMaterial {
            perceptual_roughness: 0.2,
            metallic: 0.5,
            ..StandardMaterial::from(Color::srgb(0.6, 0.6, 0.6))
        };
        self.add(Cuboid::new(7.0, 0.2, 6.0), floor, Vec3::Y * -0.1);
        for (hue, place) in [
            (0.0, vec3(-1.7, 0.5, 0.6)),
            (120.0, vec3(0.1, 0.5, -1.4)),
            (220.0, vec3(1.6, 0.5, 0.9)),
        ] {
            self.add(Cuboid::from_length(1.0), Color::hsl(hue, 0.7, 0.55), place);
        }
        let sun = DirectionalLight {
            illuminance: 2500.0,
            ..default()
        };
        let direction = Transform::from_xyz(-3.0, 4.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
        self.spawn((sun, direction))
    }

    pub fn add(
        &mut self,
        shape: impl Into<Mesh>,
        material: impl Into<StandardMaterial>,
        place: Vec3,
    ) -> Entity {
        let world = self.app.world_mut();
        let mesh = Mesh3d(world.add_asset(shape));
        let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(material));
        self.spawn((mesh, material, Transform::from_translation(place)))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    /// A target like a window's.
    pub fn screen(&mut self) -> Handle<Image> {
        headless::target(&mut self.app, SIZE, TextureFormat::Rgba8UnormSrgb)
    }

    /// A camera that looks at the boxes, and whose look does not depend on `Hdr`.
    pub fn camera_on(&mut self, target: &Handle<Image>, parts: impl Bundle) -> Entity {
        let camera = self.spawn((
            Camera3d::default(),
            Tonemapping::None,
            RenderTarget::from(target.clone()),
            Transform::from_xyz(1.5, 3.0, 5.5).looking_at(Vec3::Y * 0.5, Vec3::Y),
        ));
        self.entity(camera).insert(parts).id()
    }

    /// The same, on a screen of its own.
    pub fn camera(&mut self, parts: impl Bundle) -> Entity {
        let screen = self.screen();
        self.camera_on(&screen, parts)
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            headless::step(&mut self.app);
        }
    }

    pub fn warm_up(&mut self) {
        headless::warm_up(&mut self.app);
    }

    /// Starts every history and sequence of jitter or noise anew, so that what follows does not
    /// depend on how many frames warming up took.
    pub fn rewind(&mut self) {
        let world = self.app.world_mut();
        world.insert_resource(FrameCount(0));
        for mut settings in world.query::<&mut Subtexel>().iter_mut(world) {
            settings.reset = true;
        }
        for mut taa in world.query::<&mut TemporalAntiAliasing>().iter_mut(world) {
            taa.reset = true;
        }
    }

    /// Runs until a still scene's picture is complete.
    pub fn settle(&mut self) {
        self.warm_up();
        self.rewind();
        self.run(SETTLING_FRAMES);
    }

    /// What is in the camera's target, in linear light.
    pub fn picture(&self, camera: Entity) -> Picture {
        let target: &RenderTarget = self.app.world().get(camera).unwrap();
        let image = headless::read(&self.app, target.as_image().unwrap());
        Picture::from_fn(image.size().into(), |x, y| {
            image.get_color_at(x, y).unwrap().to_linear().to_f32_array()
        })
    }

    /// Asserts that the cameras show the same scene, but for anti-aliasing and detail.
    #[track_caller]
    pub fn assert_alike(&self, camera: Entity, native: Entity) {
        const SAME_SCENE_DB: f64 = 30.0;
        let (picture, expected) = (self.picture(camera), self.picture(native));
        let score = psnr(&picture, &expected);
        let line = std::panic::Location::caller().line();
        keep(&format!("{line}-{camera}"), &[&picture, &expected]);
        assert!(
            score > SAME_SCENE_DB,
            "{score:.1} dB from the native picture"
        );
    }
}

pub fn performance(method: Method) -> Subtexel {
    Subtexel::new(method, QualityMode::Performance)
}

pub fn psnr(picture: &Picture, expected: &Picture) -> f64 {
    let mut scorer = Scorer::default();
    scorer.add(0, picture, expected);
    scorer.mean().unwrap().psnr
}

/// Saves pictures side by side in `target/tmp`, to look at when a test fails.
pub fn keep(name: &str, pictures: &[&Picture]) {
    let [width, height] = pictures[0].size;
    let row = Picture::from_fn([width * pictures.len() as u32, height], |x, y| {
        pictures[(x / width) as usize].pixel(x % width, y)
    });
    let test = std::thread::current()
        .name()
        .unwrap_or_default()
        .replace("::", "-");
    let path = format!("{}/{test}-{name}.png", env!("CARGO_TARGET_TMPDIR"));
    row.write_png(path.as_ref()).unwrap();
}
