// The library's functions, found at run time as an engine finds an upscaler's.
#pragma once

#include <subtexel.h>
#include <subtexel_fidelityfx.h>

#define LIBRARY_FUNCTIONS(X)                                                               \
  X(subtexel_version) X(subtexel_method_name) X(subtexel_last_error)                       \
  X(subtexel_query_features) X(subtexel_create_pipelines) X(subtexel_destroy_pipelines)    \
  X(subtexel_query_config) X(subtexel_create_upscaler) X(subtexel_destroy_upscaler)        \
  X(subtexel_query_upscaler) X(subtexel_set_method) X(subtexel_prepare)                    \
  X(subtexel_dispatch) X(subtexel_generate_reactive_mask) X(subtexel_query_render_size)    \
  X(subtexel_query_sampling)                                                               \
  X(ffxCreateContext) X(ffxDestroyContext) X(ffxConfigure) X(ffxQuery) X(ffxDispatch)

typedef struct Library {
#define X(name) __typeof__(name) *name;
  LIBRARY_FUNCTIONS(X)
#undef X
} Library;

extern Library lib;
