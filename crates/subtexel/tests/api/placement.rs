//! Sizes, rectangles, array layers and mip levels.

use proptest::prelude::*;

use crate::support::*;

const LAYERS: u32 = 2;
const MIP_LEVELS: u32 = 2;
const MARGIN: u32 = 5;

#[derive(Clone, Copy, Debug)]
struct Place {
    origin: [u32; 2],
    layer: u32,
    mip_level: u32,
}

/// A texture of NaN, with room for a rectangle at a place.
struct Atlas {
    texture: wgpu::Texture,
    place: Place,
}

impl Atlas {
    fn new(like: &wgpu::Texture, place: Place) -> Self {
        let size = [like.width(), like.height()];
        let [width, height] = [0, 1]
            .map(|i| (place.origin[i] + size[i] + MARGIN).next_power_of_two() << place.mip_level);
        let texture = gpu().device.create_texture(&wgpu::TextureDescriptor {
            label: Some("atlas"),
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: LAYERS,
            },
            mip_level_count: MIP_LEVELS,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: like.format(),
            usage: like.usage() | Usages::COPY_DST,
            view_formats: &[],
        });
        let row_bytes = width * like.format().block_copy_size(None).unwrap();
        let nans = vec![0xff; (row_bytes * height * LAYERS) as usize];
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row_bytes),
            rows_per_image: Some(height),
        };
        for mip_level in 0..MIP_LEVELS {
            let level = wgpu::TexelCopyTextureInfo {
                mip_level,
                ..texture.as_image_copy()
            };
            let extent = texture
                .size()
                .mip_level_size(mip_level, texture.dimension());
            gpu().queue.write_texture(level, &nans, layout, extent);
        }
        Self { texture, place }
    }

    fn holding(content: &wgpu::Texture, place: Place) -> Self {
        let atlas = Self::new(content, place);
        copy(content.as_image_copy(), atlas.at(place), content.size());
        atlas
    }

    fn at(
        &self,
        Place {
            origin: [x, y],
            layer: z,
            mip_level,
        }: Place,
    ) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            mip_level,
            origin: wgpu::Origin3d { x, y, z },
            ..self.texture.as_image_copy()
        }
    }

    fn image(&self) -> Image<'_> {
        Image {
            layer: self.place.layer,
            mip_level: self.place.mip_level,
            ..Image::at(&self.texture, self.place.origin)
        }
    }

    fn read(&self, place: Place, size: [u32; 2]) -> Picture {
        let texture = gpu().output_texture(size, self.texture.format());
        copy(self.at(place), texture.as_image_copy(), texture.size());
        read(&texture)
    }

    /// How many texels, in all layers and levels, are no longer NaN.
    fn written_texels(&self) -> usize {
        let count = |[layer, mip_level]: [u32; 2]| {
            let size = [self.texture.width(), self.texture.height()].map(|side| side >> mip_level);
            let picture = self.read(
                Place {
                    origin: [0, 0],
                    layer,
                    mip_level,
                },
                size,
            );
            picture
                .pixels
                .iter()
                .filter(|pixel| !pixel.iter().all(|value| value.is_nan()))
                .count()
        };
        texels([LAYERS, MIP_LEVELS]).map(count).sum()
    }
}

fn copy(
    from: wgpu::TexelCopyTextureInfo<'_>,
    to: wgpu::TexelCopyTextureInfo<'_>,
    size: wgpu::Extent3d,
) {
    let mut encoder = gpu().encoder();
    encoder.copy_texture_to_texture(from, to, size);
    gpu().queue.submit([encoder.finish()]);
}

fn places() -> impl Strategy<Value = Place> {
    ([0..30u32, 0..12u32], 0..LAYERS, 0..MIP_LEVELS).prop_map(|(origin, layer, mip_level)| Place {
        origin,
        layer,
        mip_level,
    })
}

/// A render side and an output side, at any ratio that is allowed.
fn sides() -> impl Strategy<Value = (u32, u32)> {
    prop_oneof![1..6u32, 1..70u32]
        .prop_flat_map(|output| ((output / 3).max(1)..=output, Just(output)))
}

fn configs() -> impl Strategy<Value = Config> {
    let motion_sizes = prop_oneof![Just(MotionSize::Render), Just(MotionSize::Output)];
    ([sides(), sides()], motion_sizes, any::<bool>()).prop_map(|([x, y], motion_size, alpha)| {
        Config {
            motion_size,
            alpha,
            ..Config::new([x.0, y.0], [x.1, y.1])
        }
    })
}

fn output_usages() -> impl Strategy<Value = Usages> {
    proptest::sample::select(Role::Output.usages())
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn rectangles_give_the_plain_picture_and_touch_nothing_else(
        config in configs(),
        places in proptest::array::uniform6(places()),
        usage in output_usages(),
        sharpness in proptest::option::of(Just(0.5f32)),
    ) {
        let scene = |at: Point, frame| Surface {
            mask: 0.3 * random([at[0] as u32, at[1] as u32]),
            ..two_layers()(at, frame)
        };
        for method in Method::TEMPORAL {
            let config = Config { method, ..config.clone() };
            // Lavapipe compiles anew for each mix of mip levels.
            let mip_level = if method == Method::Temporal && !config.alpha { places[0].mip_level } else { 0 };
            let places = places.map(|place| Place { mip_level, ..place });
            let (mut plain, mut placed) = (Rig::with(&config), Rig::with(&config));
            plain.retarget(Format::Rgba16Float, usage);
            let (plain_output, output) = (plain.output.clone(), Atlas::new(&plain.output, places[5]));
            for _ in 0..3 {
                let inputs = plain.render(&scene);
                let mask = Some(Image::from(&inputs.mask));
                let frame = Frame { reactive: mask, transparency: mask, sharpness, ..inputs.frame(&plain_output) };
                plain.submit(&frame);
                let textures = [&inputs.color, &inputs.depth, &inputs.motion, &inputs.mask, &inputs.mask];
                let atlases = [0, 1, 2, 3, 4].map(|i| Atlas::holding(textures[i], places[i]));
                placed.submit(&Frame {
                    color: atlases[0].image(),
                    depth: Some(atlases[1].image()),
                    motion: Some(atlases[2].image()),
                    reactive: Some(atlases[3].image()),
                    transparency: Some(atlases[4].image()),
                    output: output.image(),
                    ..frame
                });
            }
            let expected = plain.picture();
            prop_assert!(output.read(output.place, expected.size) == expected, "{}", method);
            prop_assert_eq!(output.written_texels(), expected.pixels.len());
        }
    }

    #[test]
    fn any_size_under_the_largest_is_written_whole(
        config in configs(),
        spare in [0..40u32, 0..40u32],
        velocity in [-9f32..9.0, -9f32..9.0],
    ) {
        let scene = moving(flat(0.5), velocity);
        for method in Method::TEMPORAL {
            let config = Config { method, ..config.clone() };
            let largest = [0, 1].map(|i| config.max_output_size[i] + spare[i]);
            let mut rig = Rig::with(&Config { max_render_size: largest, max_output_size: largest, ..config.clone() });
            // Fills the history, so that anything read from past the smaller size shows.
            rig.play(&flat(1000.0), 2);
            rig.render_size = config.max_render_size;
            rig.output_size = config.max_output_size;
            let picture = rig.play_with(&scene, 1, |frame, _| frame.reset = true).play(&scene, 2).picture();
            prop_assert!(largest_gap(&picture, &rig.reference(&scene)) < 0.001, "{}", method);
        }
    }

    #[test]
    fn sharpening_alone_keeps_to_its_rectangles(
        [from, to] in [places(), places()],
        usage in output_usages(),
    ) {
        let size = [16, 8];
        let picture = reference(&detail, size, 0);
        let color = gpu().upload("picture", size, Format::Rgba32Float, picture.pixels.as_flattened());
        let plain = gpu().texture("plain", size, Format::Rgba16Float, usage | Usages::COPY_SRC);
        let (source, output) = (Atlas::holding(&color, from), Atlas::new(&plain, to));
        let job = Sharpen::new(&color, &plain, 0.8);
        let (mut sharpener, mut encoder) = (Sharpener::new(&SHARED.pipelines).unwrap(), gpu().encoder());
        for job in [job, Sharpen { color: source.image(), output: output.image(), ..job }] {
            sharpener.encode(&mut encoder, &job).unwrap();
        }
        gpu().queue.submit([encoder.finish()]);
        prop_assert!(output.read(to, size) == read(&plain));
        prop_assert_eq!(output.written_texels(), picture.pixels.len());
    }
}
