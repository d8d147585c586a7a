// Stops the program, with the place and the reason, when something does not hold.
#pragma once

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);  \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

// Repeats `work` until a batch of it leaves the heap no larger. The validation layer's tables grow
// now and then, but a leak grows it in every batch.
#define CHECK_NO_LEAK(work)                            \
  for (int batch = 0;; batch++) {                      \
    size_t before = mallinfo2().uordblks;              \
    for (int round = 0; round < 50; round++) { work; } \
    if (mallinfo2().uordblks <= before) break;         \
    CHECK(batch < 100);                                \
  }

#define CHECK_VK(call) CHECK((call) == VK_SUCCESS)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
