#include "fuzz/report/known.h"

#include "engine/support/file.h"
#include "engine/support/map.h"
#include "fuzz/subject/former_cause.h"

#include <ctype.h>
#include <sys/mman.h>

enum { MAX_SLUG_LENGTH = 56, ID_HASH_BITS = 24 };
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

char *finding_id(const char *cause) {
  Buffer id = {0};
  for (const unsigned char *at = (const unsigned char *)cause; *at && id.count < MAX_SLUG_LENGTH; at++)
    if (*at < 0x80 && isalnum(*at))
      buffer_add_char(&id, (char)tolower(*at));
    else if (id.count && vec_last(&id) != '-')
      buffer_add_char(&id, '-');
  buffer_printf(&id, "%s%06x", id.count && vec_last(&id) != '-' ? "-" : "",
                (unsigned)(hash_bytes(cause, strlen(cause)) >> (64 - ID_HASH_BITS)));
  return buffer_release(&id);
}

static bool read_lines(StringList *known, const char *path, Error *error) {
  Buffer text = {0};
  bool was_read = file_read(path, &text, error);
  const char *line = buffer_string(&text);
  for (line += starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0; was_read && *line;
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

bool known_open(Known *known, const char *path, Error *error) {
  *known = (Known){0};
  bool was_read = read_lines(&known->lines, path, error);
  if (known->lines.count) {
    known->has_matched = mmap(NULL, known->lines.count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(known->has_matched != MAP_FAILED);
  }
  return was_read;
}

void known_close(Known *known) {
  if (known->has_matched)
    munmap(known->has_matched, known->lines.count);
  string_list_free(&known->lines);
  known->has_matched = NULL;
}

bool known_match(const Known *known, const char *cause) {
  char *id = finding_id(cause);
  bool found = false;
  for (uint32_t i = 0; i < known->lines.count; i++)
    if (strcmp(known->lines.items[i], cause) == 0 || strcmp(known->lines.items[i], id) == 0)
      found = known->has_matched[i] = true;
  free(id);
  return found;
}

bool known_match_failure(const Known *known, const Subject *subject, const SubjectResult *failure, const char *cause) {
  char *former = known->lines.count ? former_cause(subject, failure) : NULL;
  bool by_former = former && known_match(known, former);
  free(former);
  by_former |= failure->pipeline_cause && known_match(known, failure->pipeline_cause);
  return known_match(known, cause) || by_former;
}

StringList known_unmatched(const Known *known) {
  StringList lines = {0};
  for (uint32_t i = 0; i < known->lines.count; i++)
    if (!known->has_matched[i])
      vec_push(&lines, copy_string(known->lines.items[i]));
  return lines;
}
