//! The barriers of one dispatch, and the layouts of the caller's images along the way.

use ash::vk::{self, AccessFlags as Accesses, ImageLayout as Layout, PipelineStageFlags as Stages};

use super::{
    CallerImage,
    image::{Subresource, aspects},
};
use crate::error::{Result, refuse};

/// Pipeline stages, with what they may do to memory.
#[derive(Clone, Copy)]
pub(super) struct Scope(Stages, Accesses);

impl Scope {
    /// Whatever the caller records before or after us.
    pub(super) const CALLER: Self = Self(
        Stages::ALL_COMMANDS,
        Accesses::from_raw(Accesses::MEMORY_READ.as_raw() | Accesses::MEMORY_WRITE.as_raw()),
    );
    pub(super) const CLEAR: Self = Self(Stages::TRANSFER, Accesses::TRANSFER_WRITE);

    /// A compute queue knows no graphics stages, so those are only named when a pass draws.
    pub fn of_passes(any_draws: bool) -> Self {
        let shaders = Accesses::UNIFORM_READ | Accesses::SHADER_READ | Accesses::SHADER_WRITE;
        match any_draws {
            true => Self::CALLER,
            false => Self(Stages::COMPUTE_SHADER, shaders),
        }
    }

    /// Orders all memory, and these changes of layout, between this scope and the `next`.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass.
    pub unsafe fn record_barrier(
        self,
        next: Self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        transitions: &[Transition],
    ) {
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(self.1)
            .dst_access_mask(next.1);
        let barrier = |transition: &Transition| {
            vk::ImageMemoryBarrier::default()
                .src_access_mask(self.1)
                .dst_access_mask(next.1)
                .old_layout(transition.from)
                .new_layout(transition.to)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .image(transition.subresource.image)
                .subresource_range(transition.subresource.range(transition.aspects))
        };
        let images: Vec<_> = transitions.iter().map(barrier).collect();
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_pipeline_barrier(commands, self.0, next.0, flags, &[memory], &[], &images);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub subresource: Subresource,
    pub aspects: vk::ImageAspectFlags,
    pub from: Layout,
    pub to: Layout,
}

/// The layouts in which a shader may read an image as it is.
const READABLE: [Layout; 6] = [
    Layout::SHADER_READ_ONLY_OPTIMAL,
    Layout::GENERAL,
    Layout::READ_ONLY_OPTIMAL,
    Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
    Layout::DEPTH_READ_ONLY_OPTIMAL,
    Layout::DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
];
/// A caller that names one of these keeps its stencil in a layout of its own.
const DEPTH_ALONE: [Layout; 2] = [
    Layout::DEPTH_ATTACHMENT_OPTIMAL,
    Layout::DEPTH_READ_ONLY_OPTIMAL,
];

/// For each of the caller's images, the way from its layout now to the one that it must be left in.
#[derive(Default)]
pub(super) struct Layouts(Vec<Transition>);

impl Layouts {
    /// Takes charge of an image. One that plays two roles is still moved only once.
    pub fn add(&mut self, name: &str, image: subtexel::Image<'_, CallerImage>) -> Result {
        let (from, to) = (image.texture.layout, image.texture.final_layout);
        let subresource = Subresource::of(image);
        if let Some(known) = self.0.iter().find(|it| it.subresource == subresource) {
            return match (known.from, known.to) == (from, to) {
                true => Ok(()),
                false => Err(refuse(
                    name,
                    "the same layouts as where else this image is given",
                    format_args!("{from:?} to {to:?}"),
                )),
            };
        }
        let mut aspects = aspects(image.texture.format);
        if DEPTH_ALONE.contains(&from) || DEPTH_ALONE.contains(&to) {
            aspects &= !vk::ImageAspectFlags::STENCIL;
        }
        self.0.push(Transition {
            subresource,
            aspects,
            from,
            to,
        });
        Ok(())
    }

    /// The layout that a pass will find an image in: `needed`, or with none, any readable one.
    pub fn enter(
        &mut self,
        subresource: Subresource,
        needed: Option<Layout>,
        transitions: &mut Vec<Transition>,
    ) -> Layout {
        let state = self.0.iter_mut().find(|it| it.subresource == subresource);
        let state = state.expect("a plan binds only the frame's images");
        let readable = Some(state.from).filter(|layout| READABLE.contains(layout));
        let to = needed.or(readable).unwrap_or(READABLE[0]);
        if to != state.from {
            transitions.push(Transition { to, ..*state });
            state.from = to;
        }
        to
    }

    /// What leaves every image as the caller asked.
    pub fn leave(mut self) -> Vec<Transition> {
        self.0.retain(|state| state.from != state.to);
        self.0
    }
}
