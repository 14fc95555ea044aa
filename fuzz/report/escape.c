#include "fuzz/report/escape.h"

// Of a UTF-8 sequence that is not ASCII; 0 if none begins so.
static size_t announced_length(unsigned char lead) {
  if (lead >= 0xC2 && lead <= 0xDF)
    return 2;
  if (lead >= 0xE0 && lead <= 0xEF)
    return 3;
  return lead >= 0xF0 && lead <= 0xF4 ? 4 : 0;
}

static size_t sequence_length(const unsigned char *at) {
  if (*at < 0x80)
    return *at >= ' ' || *at == '\n' || *at == '\t';
  size_t length = announced_length(*at);
  uint32_t code = *at & 0xFFU >> (length + 1);
  for (size_t i = 1; i < length; i++) {
    if ((at[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (at[i] & 0x3FU);
  }
  bool is_overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  bool is_surrogate = code >= 0xD800 && code <= 0xDFFF,
       is_barred_from_xml = code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return is_overlong || is_surrogate || is_barred_from_xml ? 0 : length;
}

char *clean_text(const char *text) {
  Buffer clean = {0};
  for (const char *at = text; *at;) {
    size_t length = sequence_length((const unsigned char *)at);
    if (length)
      buffer_append(&clean, at, length);
    else
      buffer_add(&clean, "\xEF\xBF\xBD");
    at += MAX(length, 1);
  }
  return buffer_release(&clean);
}

void add_escaped(Buffer *out, const char *text) {
  char *clean = clean_text(text);
  for (const char *at = clean; *at; at++) {
    if (strchr("<>&\"'", *at))
      buffer_printf(out, "&#%d;", *at);
    else
      buffer_add_char(out, *at);
  }
  free(clean);
}

void add_fenced(Buffer *out, const char *language, const char *text) {
  Buffer fence = {0};
  buffer_add(&fence, "```");
  while (strstr(text, fence.items))
    buffer_add_char(&fence, '`');
  buffer_printf(out, "%s%s\n%s%s%s\n\n", fence.items, language, text, ends_with(text, "\n") ? "" : "\n", fence.items);
  vec_free(&fence);
}
