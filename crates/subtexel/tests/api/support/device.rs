//! The shared device, and the library's log.

use std::sync::{LazyLock, Mutex};

use super::*;

/// A device with its compiled shaders.
pub struct Context {
    pub gpu: Gpu,
    pub pipelines: Pipelines,
}

impl Context {
    fn new(gpu: Gpu) -> Self {
        let pipelines = Pipelines::new(&gpu.adapter, &gpu.device, &gpu.queue);
        Self { gpu, pipelines }
    }

    /// A device of its own, with no optional feature.
    pub fn limited_to(required_limits: wgpu::Limits) -> Self {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            ..Default::default()
        };
        Self::new(Gpu::open_as(adapter(), &descriptor).unwrap())
    }
}

pub static SHARED: LazyLock<Context> = LazyLock::new(|| {
    let formats = wgpu::Features::DEPTH32FLOAT_STENCIL8
        | wgpu::Features::RG11B10UFLOAT_RENDERABLE
        | wgpu::Features::TEXTURE_FORMAT_16BIT_NORM;
    Context::new(Gpu::open_with(adapter(), formats).unwrap())
});

pub fn gpu() -> &'static Gpu {
    &SHARED.gpu
}

fn adapter() -> wgpu::Adapter {
    static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| {
        log::set_logger(&LOG).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
        Gpu::instance()
    });
    Gpu::find_adapter(&INSTANCE, None).unwrap()
}

struct Log(Mutex<Vec<String>>);

static LOG: Log = Log(Mutex::new(Vec::new()));

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("subtexel")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// What the library has warned of so far, in any test.
pub fn warnings() -> Vec<String> {
    LOG.0.lock().unwrap().clone()
}

pub fn read(texture: &wgpu::Texture) -> Picture {
    gpu().read_picture(texture).unwrap()
}

/// A few cases, the same on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Default::default()
    }
}
