//! From a plan to commands, in two steps: all that can fail, and then the recording.

use std::{slice, sync::Arc};

use ash::vk::{self, DescriptorType, ImageLayout, ImageUsageFlags};
use subtexel::{
    Image, Role,
    backend::{Access, Kernel, Pass, Plan, Resource},
};

use super::{
    CallerImage, Pipelines,
    barriers::{Layouts, Scope, Transition},
    draw::{self, Target},
    image::{Subresource, vulkan_format},
    object::Object,
    pipelines::{Pipeline, descriptor_type},
    resources::Resources,
    slots::Slot,
    spirv,
};
use crate::error::{Result, failed};

/// The caller's image for each role that a plan names.
pub(super) type Images<'a> = &'a dyn Fn(Role) -> Option<Image<'a, CallerImage>>;

/// The pipeline of a pass, compiled if need be.
pub(super) fn pipeline(
    pipelines: &Pipelines,
    kernel: Kernel,
    images: Images<'_>,
) -> Result<Arc<Pipeline>> {
    let target = kernel.attachment().and_then(|(role, _)| images(role));
    pipelines.get((kernel, target.map(|image| image.texture.format)))
}

enum Descriptor {
    Image(vk::DescriptorImageInfo),
    Buffer(vk::DescriptorBufferInfo),
}

impl Descriptor {
    fn whole(buffer: vk::Buffer) -> Self {
        let info = vk::DescriptorBufferInfo::default().buffer(buffer);
        Self::Buffer(info.range(vk::WHOLE_SIZE))
    }
}

enum Work {
    Dispatch([u32; 2]),
    Draw(Target),
}

struct Step {
    transitions: Vec<Transition>,
    pipeline: Arc<Pipeline>,
    set: vk::DescriptorSet,
    work: Work,
}

/// A plan with every Vulkan object that it needs.
pub(super) struct Commands {
    steps: Vec<Step>,
    last_transitions: Vec<Transition>,
}

impl Commands {
    /// # Safety
    /// `commands` is recording outside a render pass, and the images are in the layouts stated.
    pub unsafe fn record(&self, device: &ash::Device, commands: vk::CommandBuffer) {
        let draws = |step: &Step| matches!(step.work, Work::Draw(_));
        let ours = Scope::of_passes(self.steps.iter().any(draws));
        let mut before = Scope::CALLER;
        // SAFETY: the caller's promise.
        unsafe {
            for step in &self.steps {
                before.record_barrier(ours, device, commands, &step.transitions);
                before = ours;
                let point = match step.work {
                    Work::Dispatch(_) => vk::PipelineBindPoint::COMPUTE,
                    Work::Draw(_) => vk::PipelineBindPoint::GRAPHICS,
                };
                let layout = step.pipeline.layout.raw;
                device.cmd_bind_pipeline(commands, point, step.pipeline.pipeline.raw);
                device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[step.set], &[]);
                match &step.work {
                    Work::Dispatch([x, y]) => device.cmd_dispatch(commands, *x, *y, 1),
                    Work::Draw(target) => target.record(device, commands),
                }
            }
            ours.record_barrier(Scope::CALLER, device, commands, &self.last_transitions);
        }
    }
}

/// Makes a plan's views, descriptor sets and framebuffers, and leaves them with the slot.
pub(super) struct Binder<'a> {
    pipelines: &'a Pipelines,
    /// Searched in order.
    resources: &'a [&'a Resources],
    images: Images<'a>,
    slot: &'a mut Slot,
    layouts: Layouts,
    /// What each of the slot's views shows.
    viewed: Vec<(Subresource, vk::Format, ImageUsageFlags)>,
}

impl<'a> Binder<'a> {
    /// # Safety
    /// The caller's images are alive and as described.
    pub unsafe fn bind(
        pipelines: &'a Pipelines,
        resources: &'a [&'a Resources],
        slot: &'a mut Slot,
        plan: &Plan,
        images: Images<'a>,
    ) -> Result<Commands> {
        let mut layouts = Layouts::default();
        for role in Role::ALL {
            if let Some(image) = images(role) {
                layouts.add(role.name(), image)?;
            }
        }
        let mut binder = Self {
            pipelines,
            resources,
            images,
            slot,
            layouts,
            viewed: Vec::new(),
        };
        let steps = plan.passes.iter().map(|pass| binder.step(pass));
        Ok(Commands {
            steps: steps.collect::<Result<_>>()?,
            last_transitions: binder.layouts.leave(),
        })
    }

    fn step(&mut self, pass: &Pass) -> Result<Step> {
        let pipeline = pipeline(self.pipelines, pass.kernel, self.images)?;
        let mut transitions = Vec::new();
        let mut descriptors = Vec::with_capacity(pass.resources.len() + 2);
        let constants = Descriptor::Buffer(self.slot.constants);
        descriptors.push((
            spirv::CONSTANTS_BINDING,
            DescriptorType::UNIFORM_BUFFER,
            constants,
        ));
        if let Some(method) = pass.kernel.network() {
            let weights = Descriptor::whole(self.held(|held| held.weights(method)));
            descriptors.push((
                spirv::WEIGHTS_BINDING,
                self.pipelines.weights_type(),
                weights,
            ));
        }
        let resources = pass.resources.iter().zip(&pipeline.accesses);
        for (binding, (&resource, &access)) in (spirv::FIRST_RESOURCE_BINDING..).zip(resources) {
            let descriptor = self.descriptor(resource, access, &mut transitions)?;
            descriptors.push((binding, descriptor_type(access), descriptor));
        }
        let work = match pass.kernel.attachment().zip(pipeline.render_pass.as_ref()) {
            None => Work::Dispatch(pass.workgroups()),
            Some(((role, _), render_pass)) => {
                Work::Draw(self.target(role, pass.threads, render_pass.raw, &mut transitions)?)
            }
        };
        Ok(Step {
            set: self.descriptor_set(&pipeline, &descriptors)?,
            transitions,
            pipeline,
            work,
        })
    }

    fn held<T>(&self, find: impl Fn(&'a Resources) -> Option<T>) -> T {
        let found = self.resources.iter().copied().find_map(find);
        found.expect("a plan binds only what its timeline asked for")
    }

    fn image(&self, role: Role) -> Image<'a, CallerImage> {
        (self.images)(role).expect("a plan binds only the frame's images")
    }

    fn view(
        &mut self,
        image: Image<'_, CallerImage>,
        format: vk::Format,
        usage: ImageUsageFlags,
    ) -> Result<vk::ImageView> {
        if image.texture.view != vk::ImageView::null() && image.texture.format == format {
            return Ok(image.texture.view);
        }
        let subresource = Subresource::of(image);
        let key = (subresource, format, usage);
        let index = self.viewed.iter().position(|viewed| *viewed == key);
        if index.is_none() {
            // SAFETY: `bind`'s promise; the library has checked the format and usage.
            let view = unsafe { subresource.view(&self.pipelines.device, format, usage) }?;
            self.slot.views.push(view);
            self.viewed.push(key);
        }
        Ok(self.slot.views[index.unwrap_or(self.viewed.len() - 1)].raw)
    }

    fn descriptor(
        &mut self,
        resource: Resource,
        access: Access,
        transitions: &mut Vec<Transition>,
    ) -> Result<Descriptor> {
        let (view, layout) = match resource {
            Resource::Buffer => return Ok(Descriptor::whole(self.held(Resources::buffer))),
            Resource::Owned(role) => {
                let image = self.held(|held| held.texture(role));
                (image.view.raw, ImageLayout::GENERAL)
            }
            Resource::Caller(role) => {
                let image = self.image(role);
                let (format, usage, layout) = match access {
                    Access::Store(format) => (
                        vulkan_format(format),
                        ImageUsageFlags::STORAGE,
                        Some(ImageLayout::GENERAL),
                    ),
                    _ => (image.texture.format, ImageUsageFlags::SAMPLED, None),
                };
                let subresource = Subresource::of(image);
                let layout = self.layouts.enter(subresource, layout, transitions);
                (self.view(image, format, usage)?, layout)
            }
        };
        let image = vk::DescriptorImageInfo::default().image_view(view);
        Ok(Descriptor::Image(image.image_layout(layout)))
    }

    fn target(
        &mut self,
        role: Role,
        [width, height]: [u32; 2],
        render_pass: vk::RenderPass,
        transitions: &mut Vec<Transition>,
    ) -> Result<Target> {
        let image = self.image(role);
        let (subresource, [x, y]) = (Subresource::of(image), image.origin);
        let (layout, usage) = draw::attachment_state(image.texture.format);
        self.layouts.enter(subresource, Some(layout), transitions);
        let views = [self.view(image, image.texture.format, usage)?];
        let description = vk::FramebufferCreateInfo::default()
            .render_pass(render_pass)
            .attachments(&views)
            .width(x + width)
            .height(y + height)
            .layers(1);
        // SAFETY: the library has checked that the rectangle lies in the image.
        let framebuffer = unsafe { Object::new(&self.pipelines.device, &description) }?;
        let target = Target {
            framebuffer: framebuffer.raw,
            render_pass,
            area: vk::Rect2D {
                offset: vk::Offset2D::default().x(x as i32).y(y as i32),
                extent: vk::Extent2D { width, height },
            },
        };
        self.slot.framebuffers.push(framebuffer);
        Ok(target)
    }

    fn descriptor_set<'b>(
        &self,
        pipeline: &Pipeline,
        descriptors: &'b [(u32, DescriptorType, Descriptor)],
    ) -> Result<vk::DescriptorSet> {
        let device = &self.pipelines.device.raw;
        let request = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.slot.pool.raw)
            .set_layouts(slice::from_ref(&pipeline.set_layout.raw));
        // SAFETY: the pool is this dispatch's alone.
        let set = unsafe { device.allocate_descriptor_sets(&request) }
            .map_err(failed("vkAllocateDescriptorSets"))?[0];

        let write = |(binding, kind, descriptor): &'b (u32, DescriptorType, Descriptor)| {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(*binding)
                .descriptor_type(*kind);
            match descriptor {
                Descriptor::Image(image) => write.image_info(slice::from_ref(image)),
                Descriptor::Buffer(buffer) => write.buffer_info(slice::from_ref(buffer)),
            }
        };
        let writes: Vec<_> = descriptors.iter().map(write).collect();
        // SAFETY: each write matches the set's layout.
        unsafe { device.update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }
}
