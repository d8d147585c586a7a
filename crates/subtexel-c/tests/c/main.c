// A plain Vulkan program that uses Subtexel through both of its C APIs.
//
//   client LIBRARY upscale JOB RESULT   upscales a sequence (see job.h)
//   client LIBRARY native-calls         checks the C API's queries and refusals
//   client LIBRARY fidelityfx-calls     checks the FidelityFX API's

#include <dlfcn.h>
#include <string.h>

#include "check.h"
#include "commands.h"
#include "library.h"

Library lib;

int main(int argc, char **argv) {
  CHECK(argc >= 3);
  void *library = dlopen(argv[1], RTLD_NOW);
  if (!library) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
#define X(name) CHECK((*(void **)&lib.name = dlsym(library, #name)));
  LIBRARY_FUNCTIONS(X)
#undef X

  if (argc == 5 && strcmp(argv[2], "upscale") == 0) {
    upscale(argv[3], argv[4]);
  } else if (strcmp(argv[2], "native-calls") == 0) {
    check_native_calls();
  } else {
    CHECK(strcmp(argv[2], "fidelityfx-calls") == 0);
    check_fidelityfx_calls();
  }
  return 0;
}
