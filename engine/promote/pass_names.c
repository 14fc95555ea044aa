// The drivers by name, as --passes takes them.
#include "engine/promote/engine.h"

static const char *const pass_names[] = {"address", "extload", "address-type", "vector", "dag"};

bool passes_parse(const char *list, unsigned *passes, Error *error) {
  *passes = 0;
  for (const char *at = list;; at++) {
    size_t length = strcspn(at, ",");
    unsigned found = words_contain("all", at, length) ? PASSES_ALL : 0;
    for (unsigned i = 0; i < COUNT_OF(pass_names); i++)
      if (words_contain(pass_names[i], at, length))
        found = 1U << i;
    if (!found)
      return fail(error, "unknown pass '%.*s'; the passes are address, extload, address-type, vector, dag and all",
                  (int)length, at);
    *passes |= found;
    at += length;
    if (!*at)
      return true;
  }
}

void passes_print(Buffer *out, unsigned passes) {
  for (unsigned i = 0; i < COUNT_OF(pass_names); i++)
    if (passes >> i & 1)
      buffer_printf(out, "%s%s", pass_names[i], passes >> (i + 1) ? "," : "");
}
