#include "engine/ir/operation.h"

#include "engine/support/buffer.h"

static const Attributes no_attributes;

Text attributes_intern(Pool *pool, const Attributes *attributes) {
  Attributes whole = *attributes;
  whole.traits = words_traits(pool_get(pool, whole.abi)) | words_traits(pool_get(pool, whole.unmodelled));
  return memcmp(&whole, &no_attributes, sizeof whole) == 0 ? 0 : pool_intern(pool, &whole, sizeof whole);
}

const Attributes *attributes_get(const Pool *pool, Text attributes) {
  return attributes ? pool_data(pool, attributes) : &no_attributes;
}

bool attributes_imply(const Pool *pool, Text strong, Text weak) {
  if (strong == weak)
    return true;
  const Attributes *have = attributes_get(pool, strong), *want = attributes_get(pool, weak);
  if (want->range_count &&
      (have->range_count != want->range_count || memcmp(have->ranges, want->ranges, sizeof have->ranges) != 0))
    return false;
  if ((want->traits & IN_MEMORY) &&
      (have->align_log2 != want->align_log2 || have->dereferenceable != want->dereferenceable))
    return false;
  return have->abi == want->abi && have->dereferenceable >= want->dereferenceable &&
         have->align_log2 >= want->align_log2 && attributes_require_defined(have) >= attributes_require_defined(want) &&
         have->nonnull >= want->nonnull && !(want->nofpclass & ~have->nofpclass) &&
         words_imply(pool_get(pool, have->unmodelled), pool_get(pool, want->unmodelled));
}

size_t words_next(const char **list, const char **word) {
  *word = *list + strspn(*list, "\t");
  size_t length = strcspn(*word, "\t");
  *list = *word + length;
  return length;
}

bool words_contain(const char *list, const char *word, size_t length) {
  const char *candidate;
  for (size_t found; (found = words_next(&list, &candidate));)
    if (found == length && memcmp(candidate, word, length) == 0)
      return true;
  return false;
}

bool words_include(const char *list, const char *sublist) {
  const char *word;
  for (size_t length; (length = words_next(&sublist, &word));)
    if (!words_contain(list, word, length))
      return false;
  return true;
}

bool looks_at_frame(const char *form) {
  static const char *const intrinsics[] = {"@llvm.returnaddress", "@llvm.addressofreturnaddress",
                                           "@llvm.frameaddress",  "@llvm.sponentry",
                                           "@llvm.local",         "@llvm.stack",
                                           "@llvm.va_start",      "@llvm.coro.",
                                           "@llvm.gcroot",        "@llvm.experimental.deoptimize"};
  for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
    if (strstr(form, intrinsics[i]))
      return true;
  return starts_with(form, "musttail ");
}
