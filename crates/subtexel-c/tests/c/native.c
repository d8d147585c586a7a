// An integration through the C API.

#include "faults.h"
#include "job.h"
#include "library.h"

static SubtexelUpscaler *upscaler;

static void print(void *data, SubtexelLogLevel level, const char *message) {
  (void)data;
  if (level != SUBTEXEL_LOG_ERROR || !faults_are_on) fprintf(stderr, "%s\n", message);
}

static void create(const Gpu *gpu, const Job *job, const void *model, SubtexelMethod method) {
  SubtexelDeviceInfo info = device_info(gpu);
  info.log = print;
  SubtexelConfig config = {
      .struct_size = sizeof config,
      .max_render_size = job->max_size,
      .max_output_size = job->max_size,
      .method = method,
      .depth = job->depth,
      .color_space = job->color_space,
      .flags = job->flags,
      .dispatches_in_flight = FRAMES_IN_FLIGHT * (job->images[MASK].format ? 2 : 1),
      .model = model,
      .model_size = job->model_bytes,
  };
  SubtexelPipelines *pipelines;
  SURVIVE(lib.subtexel_create_pipelines(&info, &pipelines), SUBTEXEL_ERROR_OUT_OF_MEMORY);
  SURVIVE(lib.subtexel_create_upscaler(pipelines, &config, &upscaler), SUBTEXEL_ERROR_OUT_OF_MEMORY);
  lib.subtexel_destroy_pipelines(pipelines);
}

static void record(VkCommandBuffer commands, const Job *job, const JobFrame *given, const Image images[ROLES]) {
  SubtexelImage described[ROLES];
  for (int role = 0; role < ROLES; role++) {
    const JobImage *place = &job->images[role];
    const VkImageCreateInfo *info = &images[role].info;
    described[role] = (SubtexelImage){
        .image = images[role].handle,
        .view = images[role].view,
        .format = info->format,
        .size = {info->extent.width, info->extent.height},
        .usage = info->usage,
        .layout = place->layout,
        .origin = {place->origin[0], place->origin[1]},
        .layer = place->layer,
        .mip_level = place->mip_level,
    };
  }

  SubtexelFrame frame = subtexel_default_frame();
  frame.flags = (given->reset ? SUBTEXEL_FRAME_RESET : 0) | (given->sharpen ? SUBTEXEL_FRAME_SHARPEN : 0);
  frame.color = described[COLOR];
  frame.depth = described[DEPTH];
  frame.motion = described[MOTION];
  frame.reactive = described[REACTIVE];
  frame.transparency = described[TRANSPARENCY];
  frame.exposure_image = described[EXPOSURE];
  frame.output = described[OUTPUT];
  frame.output_depth = described[OUTPUT_DEPTH];
  frame.output_motion = described[OUTPUT_MOTION];
  frame.render_size = given->render_size;
  frame.output_size = given->output_size;
  memcpy(frame.jitter, given->jitter, sizeof frame.jitter);
  memcpy(frame.motion_scale, given->motion_scale, sizeof frame.motion_scale);
  frame.pre_exposure = given->pre_exposure;
  frame.sharpness = given->sharpness;
  frame.reactive_scale = given->reactive_scale;
  frame.camera = given->has_camera ? &given->camera : NULL;
  frame.debug_view = given->view;

  if (described[MASK].image) {
    SubtexelReactiveOptions options = {2, 0.1f, 0.75f, SUBTEXEL_TONE_MAP_APPLY, SUBTEXEL_REACTIVE_BINARY};
    SubtexelReactiveMask mask = {sizeof mask, given->render_size, described[OPAQUE], described[COLOR], described[MASK], &options};
    SURVIVE(lib.subtexel_generate_reactive_mask(upscaler, commands, &mask), SUBTEXEL_ERROR_OUT_OF_MEMORY);
    frame.reactive = described[MASK];
  } else {
    frame.opaque = described[OPAQUE];
  }
  SURVIVE(lib.subtexel_set_method(upscaler, given->method), SUBTEXEL_ERROR_OUT_OF_MEMORY);
  SURVIVE(lib.subtexel_prepare(upscaler, &frame), SUBTEXEL_ERROR_OUT_OF_MEMORY);
  SURVIVE(lib.subtexel_dispatch(upscaler, commands, &frame), SUBTEXEL_ERROR_OUT_OF_MEMORY);
}

static void destroy(void) { lib.subtexel_destroy_upscaler(upscaler); }

const Api native_api = {create, record, destroy};
