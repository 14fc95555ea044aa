#include "engine/ir/token.h"

#include "engine/support/buffer.h"

#include <ctype.h>
#include <string.h>

// The bits are those of the digits, the letters, and $ - . _ in ASCII.
static bool is_word_character(char c) {
  static const uint64_t words[4] = {0x03FF601000000000, 0x07FFFFFE87FFFFFE};
  return words[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

static bool is_sigil(char c) { return c == '%' || c == '@' || c == '!' || c == '#'; }

const char *token_end(const char *at) {
  const char *body = at + is_sigil(*at);
  if (*body == '"') {
    const char *close = body + 1 + strcspn(body + 1, "\"\n");
    return close + (*close == '"');
  }
  const char *end = body;
  while (is_word_character(*end))
    end++;
  return end > at || !*at ? end : at + 1;
}

const char *token_group_end(const char *at) {
  long depth = 0;
  do {
    if (!*at || *at == '\n')
      break;
    depth +=
        (*at == '(' || *at == '[' || *at == '{' || *at == '<') - (*at == ')' || *at == ']' || *at == '}' || *at == '>');
    at = token_end(at);
  } while (depth > 0);
  return at;
}

const char *token_find(const char *at, const char *stops) {
  while (*at && *at != '\n' && !strchr(stops, *at))
    at = token_group_end(at);
  return at;
}

bool token_is_name(const char *at, const char *end) {
  return end - at > 1 && (*at == '%' || *at == '@' || (is_sigil(*at) && isdigit((unsigned char)at[1])));
}

char *token_unquote(const char *name) {
  if (*name != '"')
    return copy_string(name);
  Buffer plain = {0};
  for (const char *at = name + 1; *at && *at != '"'; at++) {
    if (*at != '\\' || !at[1] || !at[2] || *++at == '\\') {
      buffer_add_char(&plain, *at);
      continue;
    }
    buffer_add_char(&plain, (char)strtoul((char[]){at[0], at[1], 0}, NULL, 16));
    at++;
  }
  return buffer_release(&plain);
}
