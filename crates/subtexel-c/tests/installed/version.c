// Links against an installed Subtexel, and calls into both of its APIs.

#include <stdio.h>
#include <subtexel.h>
#include <subtexel_fidelityfx.h>

int main(void) {
  printf("%s\n", subtexel_version());
  return ffxQuery(NULL, NULL) != FFX_API_RETURN_ERROR_PARAMETER;
}
