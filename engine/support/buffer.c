#include "engine/support/buffer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void buffer_append(Buffer *buffer, const void *data, size_t size) {
  vec_reserve(buffer, buffer->count + size + 1);
  if (size)
    memcpy(buffer->items + buffer->count, data, size);
  buffer->count += (uint32_t)size;
  buffer->items[buffer->count] = 0;
}

void buffer_add(Buffer *buffer, const char *string) { buffer_append(buffer, string, strlen(string)); }
void buffer_add_char(Buffer *buffer, char character) { buffer_append(buffer, &character, 1); }

__attribute__((format(printf, 2, 0))) static void add_formatted(Buffer *buffer, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  vec_reserve(buffer, (size_t)buffer->count + 128);
  size_t room = buffer->capacity - buffer->count;
  size_t length = (size_t)vsnprintf(buffer->items + buffer->count, room, format, arguments);
  if (length >= room) {
    vec_reserve(buffer, buffer->count + length + 1);
    vsnprintf(buffer->items + buffer->count, length + 1, format, again);
  }
  buffer->count += (uint32_t)length;
  va_end(again);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_formatted(buffer, format, arguments);
  va_end(arguments);
}

void buffer_add_unsigned(Buffer *buffer, Bits value) {
  char digits[40];
  size_t start = sizeof digits;
  do {
    digits[--start] = (char)('0' + (int)(value % 10));
    value /= 10;
  } while (value);
  buffer_append(buffer, digits + start, sizeof digits - start);
}

void buffer_add_signed(Buffer *buffer, SignedBits value) {
  if (value < 0)
    buffer_add_char(buffer, '-');
  buffer_add_unsigned(buffer, value < 0 ? -(Bits)value : (Bits)value);
}

void buffer_truncate(Buffer *buffer, uint32_t length) {
  buffer->count = length;
  if (buffer->items)
    buffer->items[length] = 0;
}

const char *buffer_string(const Buffer *buffer) { return buffer->count ? buffer->items : ""; }

char *buffer_release(Buffer *buffer) {
  buffer_append(buffer, "", 0);
  char *string = buffer->items;
  *buffer = (Buffer){0};
  return string;
}

char *format_string(const char *format, ...) {
  Buffer buffer = {0};
  va_list arguments;
  va_start(arguments, format);
  add_formatted(&buffer, format, arguments);
  va_end(arguments);
  return buffer_release(&buffer);
}

// Most calls fail at the first character, which two library calls would be slow to find.
bool starts_with(const char *string, const char *prefix) {
  for (; *prefix && *prefix == *string; prefix++)
    string++;
  return !*prefix;
}

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), suffix_length = strlen(suffix);
  return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

const char *parse_bits(const char *text, Bits *value) {
  bool negative = *text == '-';
  text += negative;
  bool hexadecimal = starts_with(text, "0x");
  const char *digits = text + (hexadecimal ? 2 : 0), *end = digits;
  Bits magnitude = 0;
  for (; hexadecimal ? isxdigit((unsigned char)*end) : isdigit((unsigned char)*end); end++) {
    unsigned digit = (unsigned)(*end <= '9' ? *end - '0' : tolower((unsigned char)*end) - 'a' + 10);
    if (__builtin_mul_overflow(magnitude, (Bits)(hexadecimal ? 16 : 10), &magnitude) ||
        __builtin_add_overflow(magnitude, (Bits)digit, &magnitude))
      return NULL;
  }
  *value = negative ? -magnitude : magnitude;
  return end == digits ? NULL : end;
}

void error_format(Error *error, const char *format, ...) {
  char message[sizeof error->message]; // an argument may be the old message
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  memcpy(error->message, message, strlen(message) + 1);
  error->line = 0;
}

void buffer_add_separator(Buffer *buffer, size_t index, size_t count, const char *last) {
  if (index)
    buffer_add(buffer, index + 1 == count ? last : ", ");
}

void buffer_add_word(Buffer *buffer, const char *word) {
  bool is_plain =
      *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:%@")];
  if (buffer->count)
    buffer_add_char(buffer, ' ');
  if (!is_plain)
    buffer_add_char(buffer, '\'');
  for (const char *at = word; *at; at++) {
    if (*at == '\'')
      buffer_add(buffer, "'\\''");
    else
      buffer_add_char(buffer, *at);
  }
  if (!is_plain)
    buffer_add_char(buffer, '\'');
}
