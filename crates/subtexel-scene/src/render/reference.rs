//! References: the mean of many drawings of a frame, spread over each pixel's square.

use wgpu::BindingResource::TextureView;

use super::pipelines::{Recipe, shader};
use super::{Prepared, Renderer, Targets, View, bindings, targets};

const MEAN_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
const MIP_BIAS: f32 = -1.0;

/// Renders references of one size.
pub struct Supersampler {
    pipeline: wgpu::RenderPipeline,
    sample: Targets,
    /// Two running means, each with the bindings that add a sample to it.
    means: [(wgpu::Texture, wgpu::BindGroup); 2],
}

impl Supersampler {
    /// Allocates what references of `size` need.
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let unfiltered = bindings::texture(wgpu::TextureSampleType::Float { filterable: false });
        let layout = bindings::layout(device, &[unfiltered; 2]);
        let module = shader!(device, "fullscreen.wgsl", "average.wgsl");
        let recipe = Recipe {
            groups: &[Some(&layout)],
            targets: &[Some(MEAN_FORMAT.into())],
            ..Recipe::new("average", &module)
        };
        let sample = Targets::new(device, size);
        let means = [(); 2].map(|()| {
            let mean = targets::attachment(device, "reference", size, MEAN_FORMAT);
            let views = [&mean, &sample.color].map(targets::whole);
            (
                mean,
                bindings::group(device, &layout, views.iter().map(TextureView)),
            )
        });
        Self {
            pipeline: recipe.build(device),
            sample,
            means,
        }
    }

    /// The size of the references.
    pub fn size(&self) -> [u32; 2] {
        self.sample.size()
    }

    /// Records a reference. The texture returned will hold it, with the number of samples in
    /// alpha, until the next one is rendered.
    pub fn render(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        renderer: &Renderer,
        frame: &Prepared,
        samples: u32,
    ) -> &wgpu::Texture {
        let [mut old, mut new] = self.means.each_ref();
        drop(begin(encoder, &old.0));
        for jitter in lattice(samples) {
            let view = View {
                jitter,
                mip_bias: MIP_BIAS,
                ..View::native(self.size())
            };
            renderer.draw(encoder, frame, &view, &self.sample);
            let mut pass = begin(encoder, &new.0);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &old.1, &[]);
            pass.draw(0..3, 0..1);
            (old, new) = (new, old);
        }
        &old.0
    }
}

fn begin<'a>(encoder: &'a mut wgpu::CommandEncoder, mean: &wgpu::Texture) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("average"),
        color_attachments: &[targets::cleared(&targets::whole(mean))],
        ..Default::default()
    })
}

/// The rank-1 lattice whose points lie farthest apart. Each of `count` rows and columns of the
/// pixel holds one point, so the points are centred and near-level edges get every shade.
fn lattice(count: u32) -> impl Iterator<Item = [f32; 2]> {
    let closest_pair = |&step: &u32| {
        let wrapped = |offset: u32| offset.min(count - offset);
        let distances = (1..count).map(|index| match index * step % count {
            0 => 0,
            row => wrapped(index).pow(2) + wrapped(row).pow(2),
        });
        distances.min()
    };
    let step = (1..count).max_by_key(closest_pair).unwrap_or(0);
    (0..count).map(move |index| {
        [index, index * step % count].map(|cell| (cell as f32 + 0.5) / count as f32 - 0.5)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn samples_fill_every_row_and_column_of_the_pixel() {
        for count in (1..=64).chain([100, 256]) {
            for axis in 0..2 {
                let cell = |point: [f32; 2]| ((point[axis] + 0.5) * count as f32) as u32;
                let mut cells: Vec<u32> = super::lattice(count).map(cell).collect();
                cells.sort_unstable();
                assert!(cells.into_iter().eq(0..count), "{count} samples");
            }
        }
    }
}
