#include "fuzz/report/known.h"

#include "engine/support/file.h"
#include "engine/support/map.h"

#include <ctype.h>

enum { MAX_SLUG_LENGTH = 56 };

char *finding_id(const char *cause) {
  Buffer id = {0};
  for (const unsigned char *at = (const unsigned char *)cause; *at && id.count < MAX_SLUG_LENGTH; at++)
    if (*at < 0x80 && isalnum(*at))
      buffer_add_char(&id, (char)tolower(*at));
    else if (id.count && vec_last(&id) != '-')
      buffer_add_char(&id, '-');
  buffer_printf(&id, "%s%06x", id.count && vec_last(&id) != '-' ? "-" : "",
                (unsigned)(hash_bytes(cause, strlen(cause)) >> 40));
  return buffer_release(&id);
}

bool known_read(StringList *known, const char *path, Error *error) {
  Buffer text = {0};
  bool was_read = file_read(path, &text, error);
  const char *line = buffer_string(&text);
  for (line += starts_with(line, "\xEF\xBB\xBF") ? 3 : 0; was_read && *line;
       line += strcspn(line, "\n"), line += *line != 0) {
    line += strspn(line, " \t");
    size_t length = strcspn(line, "#\n");
    while (length && isspace((unsigned char)line[length - 1]))
      length--;
    if (length)
      vec_push(known, format_string("%.*s", (int)length, line));
  }
  vec_free(&text);
  return was_read;
}

bool known_contains(const StringList *known, const char *cause) {
  char *id = finding_id(cause);
  bool found = false;
  VEC_EACH (entry, known)
    found |= strcmp(*entry, cause) == 0 || strcmp(*entry, id) == 0;
  free(id);
  return found;
}
