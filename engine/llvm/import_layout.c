// The data layout. Sizes and alignments come from LLVM's getters; this only makes sure that nothing else is in it.
#include "engine/llvm/import.h"

#include <ctype.h>

enum { MAX_POINTER_BITS = 64 };

// p[flags][space][(name)]:size:abi[:preferred[:index]]
static const char *check_pointers(Importer *importer, const char *at, const char *end) {
  size_t flags = strspn(++at, "ue");
  char *rest;
  unsigned long space = strtoul(at + flags, &rest, 10);
  if (flags)
    map_add(&importer->unstable_spaces, space);
  if (*rest == '(')
    rest += strcspn(rest, ")") + 1;
  unsigned long fields[4] = {0};
  for (size_t i = 0; i < COUNT_OF(fields) && rest < end && *rest == ':'; i++)
    fields[i] = strtoul(rest + 1, &rest, 10);
  if (rest != end || (flags && !space))
    return "a kind of pointer that is not known";
  if (space) {
    map_put(&importer->index_widths, space, fields[3] < fields[0] ? (uint32_t)fields[3] : 0);
    return NULL;
  }
  if (fields[0] > MAX_POINTER_BITS)
    return "pointers wider than 64 bits";
  if (fields[0] % 8)
    return "pointers that are not whole bytes";
  return fields[3] && fields[3] != fields[0] ? "an index width other than the pointer width" : NULL;
}

static const char *check_component(Importer *importer, const char *at, const char *end) {
  // Endianness, stack alignment, address spaces, alignments of types, native widths, and function pointers.
  static const char *const numeric[] = {"ni", "Fi", "Fn", "e", "E", "S", "P", "G", "A", "i", "v", "f", "a", "n", "s"};
  if (*at == 'p')
    return check_pointers(importer, at, end);
  if (starts_with(at, "m:"))
    return NULL; // how names are mangled
  for (const char *colon = at + strlen("ni"); starts_with(at, "ni") && *colon == ':';
       colon += 1 + strcspn(colon + 1, ":-"))
    map_add(&importer->unstable_spaces, strtoul(colon + 1, NULL, 10));
  for (size_t i = 0; i < COUNT_OF(numeric); i++)
    if (starts_with(at, numeric[i]) && at + strlen(numeric[i]) + strspn(at + strlen(numeric[i]), "0123456789:") == end)
      return NULL;
  return "a component that is not known";
}

Text import_layout(Importer *importer, const char *layout) {
  Module *module = importer->module;
  Buffer compared = {0}, problem = {0};
  module->data_layout = pool_string(module->pool, layout);
  module->pointer_bits = MIN(8 * LLVMPointerSize(importer->layout), MAX_POINTER_BITS);
  module->big_endian = LLVMByteOrder(importer->layout) == LLVMBigEndian;
  for (const char *at = layout, *end; *at; at = end + (*end != 0)) {
    end = at + strcspn(at, "-");
    const char *what = check_component(importer, at, end);
    if (what && !problem.count)
      buffer_printf(&problem, "%s (%.*s in the data layout)", what, (int)(end - at), at);
    bool is_hint = *at == 'n' && isdigit((unsigned char)at[1]);
    if (!is_hint)
      buffer_printf(&compared, "-%.*s", (int)(end - at), at);
  }
  module->normal_layout = pool_intern(module->pool, compared.items, compared.count);
  Text unsupported = pool_intern(module->pool, problem.items, problem.count);
  vec_free(&compared);
  vec_free(&problem);
  return unsupported;
}
