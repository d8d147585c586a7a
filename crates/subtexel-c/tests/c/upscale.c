// Plays a job with several frames in flight.
//
// An image that is handed over in a transfer layout gets no barrier from this program, so the
// synchronisation checks pass only if the library's own barriers are right.

#include "commands.h"
#include "faults.h"
#include "job.h"

// Every frame has new images, so handles come back for other images, as after a resize.
typedef struct Flight {
  VkFence fence;
  Image images[ROLES];
  Buffer staging[ROLES];
} Flight;

static bool has(const Job *job, int role) { return job->images[role].format != VK_FORMAT_UNDEFINED; }

static VkBufferImageCopy whole(const JobImage *image) {
  VkImageAspectFlags aspect = aspects_of(image->format) & ~VK_IMAGE_ASPECT_STENCIL_BIT;
  return (VkBufferImageCopy){
      .imageSubresource = {aspect, image->mip_level, image->layer, 1},
      .imageExtent = {image->size.width, image->size.height, 1},
  };
}

static void upload(const Gpu *gpu, VkCommandBuffer commands, const JobImage *wanted, FILE *file,
                   Image *image, Buffer *staging) {
  VkExtent2D size = {wanted->size.width << wanted->mip_level, wanted->size.height << wanted->mip_level};
  VkImageCreateInfo info = image_info(wanted->format, size, wanted->usage);
  info.flags = wanted->flags;
  info.arrayLayers += wanted->layer;
  info.mipLevels += wanted->mip_level;
  *image = create_image(gpu, info);
  if (wanted->has_view) add_view(gpu, image, wanted->layer, wanted->mip_level);
  *staging = create_buffer(gpu, wanted->bytes);
  CHECK(fread(staging->bytes, wanted->bytes, 1, file) == 1);
  VkImageLayout copying = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  VkBufferImageCopy region = whole(wanted);
  change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, copying);
  vkCmdCopyBufferToImage(commands, staging->handle, image->handle, copying, 1, &region);
  if (wanted->layout != copying) change_layout(commands, image, copying, wanted->layout);
}

static void download(VkCommandBuffer commands, const JobImage *wanted, const Image *image, const Buffer *staging) {
  VkImageLayout copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  VkBufferImageCopy region = whole(wanted);
  if (wanted->layout != copying) change_layout(commands, image, wanted->layout, copying);
  vkCmdCopyImageToBuffer(commands, image->handle, copying, staging->handle, 1, &region);
  VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
}

// Waits for a frame if it was submitted, saves its result, and destroys its images.
static void land(const Gpu *gpu, const Job *job, Flight *flight, FILE *result) {
  if (flight->fence) CHECK_VK(vkWaitForFences(gpu->device, 1, &flight->fence, VK_TRUE, UINT64_MAX));
  for (int role = 0; role < ROLES; role++) {
    if (flight->fence && role >= MASK && has(job, role)) {
      CHECK(fwrite(flight->staging[role].bytes, job->images[role].bytes, 1, result) == 1);
    }
    destroy_image(gpu, &flight->images[role]);
    destroy_buffer(gpu, &flight->staging[role]);
  }
  vkDestroyFence(gpu->device, flight->fence, NULL);
  *flight = (Flight){0};
}

static void submit(const Gpu *gpu, VkCommandBuffer commands, VkFence *fence) {
  VkFenceCreateInfo unsignalled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK_VK(vkCreateFence(gpu->device, &unsignalled, NULL, fence));
  CHECK_VK(vkQueueSubmit(gpu->queue, 1, &info, *fence));
}

void upscale(const char *job_path, const char *result_path) {
  FILE *file = fopen(job_path, "rb"), *result = fopen(result_path, "wb");
  Job job;
  CHECK(file && result && fread(&job, sizeof job, 1, file) == 1);
  void *model = job.model_bytes ? malloc(job.model_bytes) : NULL;
  CHECK(!model || fread(model, job.model_bytes, 1, file) == 1);
  Gpu gpu = open_gpu(job.vulkan_minor, job.features);
  const Api *api = job.fidelityfx_backend ? &fidelityfx_api : &native_api;
  faults_are_on = job.with_faults;

  Flight flights[FRAMES_IN_FLIGHT] = {0};
  for (uint32_t index = 0; index < job.frames; index++) {
    Flight *flight = &flights[index % FRAMES_IN_FLIGHT];
    land(&gpu, &job, flight, result);
    JobFrame frame;
    CHECK(fread(&frame, sizeof frame, 1, file) == 1);
    if (index == 0) api->create(&gpu, &job, model, frame.method);

    VkCommandBuffer commands = begin_commands(&gpu);
    for (int role = 0; role < ROLES; role++) {
      if (has(&job, role)) upload(&gpu, commands, &job.images[role], file, &flight->images[role], &flight->staging[role]);
    }
    api->record(commands, &job, &frame, flight->images);
    for (int role = MASK; role < ROLES; role++) {
      if (has(&job, role)) download(commands, &job.images[role], &flight->images[role], &flight->staging[role]);
    }
    CHECK_VK(vkEndCommandBuffer(commands));
    if (!frame.is_dropped) submit(&gpu, commands, &flight->fence);
  }
  for (uint32_t index = job.frames; index < job.frames + FRAMES_IN_FLIGHT; index++) {
    land(&gpu, &job, &flights[index % FRAMES_IN_FLIGHT], result);
  }
  api->destroy();
  close_gpu(&gpu);
  free(model);
  CHECK(faults_are_on == (faults_caused > 0));
  CHECK(fclose(file) == 0 && fclose(result) == 0);
}
