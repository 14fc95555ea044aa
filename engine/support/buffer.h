// Growable text, and errors as text.
#pragma once

#include "engine/support/bits.h"
#include "engine/support/memory.h"

#define PRINTF_LIKE(format_position) __attribute__((format(printf, format_position, (format_position) + 1)))

typedef VEC(char) Buffer; // terminated once anything has been added

void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_add(Buffer *buffer, const char *string);
void buffer_add_char(Buffer *buffer, char character);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_add_unsigned(Buffer *buffer, Bits value);
void buffer_add_signed(Buffer *buffer, SignedBits value);
void buffer_add_word(Buffer *buffer,
                     const char *word); // after a space if the buffer has text, and quoted for a shell if need be
// What goes before item `index` of `count` in a list such as "a, b and c", where `last` is " and ".
void buffer_add_separator(Buffer *buffer, size_t index, size_t count, const char *last);
void buffer_truncate(Buffer *buffer, uint32_t length);
const char *buffer_string(const Buffer *buffer);
char *buffer_release(Buffer *buffer); // the caller frees the string; the buffer is left empty

char *format_string(const char *format, ...) PRINTF_LIKE(1);
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
// Reads a decimal or 0x number, possibly negative, modulo 2^128. Returns its end, or NULL if there is none.
const char *parse_bits(const char *text, Bits *value);

typedef struct {
  unsigned line; // 0 when the fault has no line
  char message[1024];
} Error;

// Returns false, so that a failing function can end with `return fail(...)`.
#define fail(error, ...) (error_format(error, __VA_ARGS__), false)
void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2);
