#include "engine/support/memory.h"

#include <stdio.h>

void broken_invariant(const char *condition, const char *file, int line) {
  fprintf(stderr, "widen: internal error: %s (%s:%d)\n", condition, file, line);
  abort();
}

static void *present(void *memory) {
  if (!memory) {
    fputs("widen: out of memory\n", stderr);
    abort();
  }
  return memory;
}

void *allocate(size_t count, size_t size) { return present(calloc(count ? count : 1, size)); }

void *grow_array(void *items, uint32_t *capacity, size_t needed, size_t size) {
  REQUIRE(needed <= UINT32_MAX / 2);
  size_t grown = MAX(MAX(needed, 16), (size_t)*capacity * 2);
  *capacity = (uint32_t)grown;
  return present(realloc(items, grown * size));
}

char *copy_string(const char *string) { return present(strdup(string)); }

bool id_list_contains(const IdList *list, uint32_t id) {
  VEC_EACH (item, list)
    if (*item == id)
      return true;
  return false;
}

void id_list_add_once(IdList *list, uint32_t id) {
  if (!id_list_contains(list, id))
    vec_push(list, id);
}

static int compare_strings(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

void string_list_sort(StringList *list) {
  if (list->count > 1)
    qsort((void *)list->items, list->count, sizeof *list->items, compare_strings);
}

void string_list_free(StringList *list) {
  VEC_EACH (string, list)
    free(*string);
  vec_free(list);
}
