// Allocation and growable arrays. Running out of memory aborts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// An invariant that is checked in every build: a checker must not go on from a broken state.
#define REQUIRE(condition) ((condition) ? (void)0 : broken_invariant(#condition, __FILE__, __LINE__))
#define UNREACHABLE() broken_invariant("unreachable", __FILE__, __LINE__)
_Noreturn void broken_invariant(const char *condition, const char *file, int line);

void *allocate(size_t count, size_t size) __attribute__((returns_nonnull)); // zeroed
void *grow_array(void *items, uint32_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));
char *copy_string(const char *string) __attribute__((returns_nonnull));
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))

#define VEC(...)                                                                                                       \
  struct {                                                                                                             \
    __VA_ARGS__ *items;                                                                                                \
    uint32_t count, capacity;                                                                                          \
  }

#define vec_reserve(vec, needed)                                                                                       \
  ((vec)->items && (needed) <= (vec)->capacity                                                                         \
       ? (void)0                                                                                                       \
       : (void)((vec)->items = (__typeof__(&*(vec)->items))grow_array((void *)(vec)->items, &(vec)->capacity, needed,  \
                                                                      sizeof *(vec)->items)))

// The item is computed first, so it may itself push to the array.
#define vec_push(vec, ...)                                                                                             \
  do {                                                                                                                 \
    __typeof__(*(vec)->items) pushed_item = (__VA_ARGS__);                                                             \
    vec_reserve(vec, (size_t)(vec)->count + 1);                                                                        \
    (vec)->items[(vec)->count++] = pushed_item;                                                                        \
  } while (0)

// Lengthens the array with zeroes; never shortens it.
#define vec_extend(vec, length)                                                                                        \
  do {                                                                                                                 \
    uint32_t extended_length = (length);                                                                               \
    vec_reserve(vec, extended_length);                                                                                 \
    if (extended_length > (vec)->count) {                                                                              \
      memset((void *)((vec)->items + (vec)->count), 0, (extended_length - (vec)->count) * sizeof *(vec)->items);       \
      (vec)->count = extended_length;                                                                                  \
    }                                                                                                                  \
  } while (0)

#define vec_assign(vec, from)                                                                                          \
  do {                                                                                                                 \
    vec_reserve(vec, (from)->count);                                                                                   \
    (vec)->count = (from)->count;                                                                                      \
    if ((vec)->count)                                                                                                  \
      memcpy((void *)(vec)->items, (const void *)(from)->items, (vec)->count * sizeof *(vec)->items);                  \
  } while (0)

#define vec_remove(vec, index)                                                                                         \
  memmove((void *)((vec)->items + (index)), (void *)((vec)->items + (index) + 1),                                      \
          (--(vec)->count - (index)) * sizeof *(vec)->items)
#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_free(vec) (free((void *)(vec)->items), (vec)->items = NULL, (void)((vec)->count = (vec)->capacity = 0))

// The array must not grow during the loop.
#define VEC_EACH(item, vec)                                                                                            \
  for (__typeof__(&*(vec)->items) item = (vec)->items; item && item != (vec)->items + (vec)->count; item++)

typedef VEC(uint32_t) IdList;
typedef VEC(char *) StringList; // owns its strings

bool id_list_contains(const IdList *list, uint32_t id);
void id_list_add_once(IdList *list, uint32_t id);
void string_list_sort(StringList *list);
void string_list_free(StringList *list);
