// Taking a .mir file apart.
#include "fuzz/mir/mir.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

static const char *first_document(const char *text) {
  while (*text && strchr("#\n", *skip_spaces(text)))
    text = next_line(text);
  return text;
}

bool is_mir(const char *text) { return starts_with(first_document(text), "---"); }

static bool ends_document(const char *line) { return !*line || starts_with(line, "...") || starts_with(line, "---"); }

// A YAML scalar on one line. LLVM puts a name in single quotes, unless it needs an escape, which then matches nothing.
static Text intern_scalar(Pool *names, const char *at) {
  Buffer plain = {0};
  const char *end = line_end(at);
  while (end > at && end[-1] == ' ')
    end--;
  bool is_quoted = end - at > 1 && strchr("'\"", *at);
  for (const char *c = at + is_quoted; c < end - is_quoted; c += 1 + (is_quoted && *c == '\''))
    buffer_add_char(&plain, *c);
  Text name = pool_intern(names, plain.items, plain.count);
  vec_free(&plain);
  return name;
}

static bool add_document(MirFile *file, const char *start, Error *error) {
  const char *line = start;
  while (!ends_document(line) && !starts_with(line, "name:"))
    line = next_line(line);
  Text name = ends_document(line) ? 0 : intern_scalar(&file->names, skip_spaces(line + strlen("name:")));
  if (name > file->documents.count)
    vec_push(&file->documents, start);
  else if (name)
    return fail(error, "the machine IR has two functions named %s", pool_get(&file->names, name));
  return true;
}

// The module keeps its line numbers.
bool mir_file_read(MirFile *file, const char *text, Error *error) {
  *file = (MirFile){0};
  const char *line = first_document(text);
  if (!starts_with(line, "---") || *skip_spaces(line + strlen("---")) != '|')
    return fail(error, "the machine IR does not begin with the module of IR that it was made from");
  line = next_line(line);
  for (const char *skipped = text; skipped < line; skipped = next_line(skipped))
    buffer_add_char(&file->ir, '\n');
  for (size_t indent = strspn(line, " "); !ends_document(line); line = next_line(line)) {
    const char *start = line + MIN(indent, strspn(line, " "));
    buffer_append(&file->ir, start, (size_t)(next_line(line) - start));
  }
  for (; *line; line = next_line(line))
    if (starts_with(line, "---") && !add_document(file, next_line(line), error))
      return false;
  return true;
}

// `!range !3` gets the node itself in place of its number.
static void add_line(Buffer *out, const MirFile *file, const char *line) {
  static const char key[] = "!range ";
  const char *end = next_line(line), *found = memmem(line, (size_t)(end - line), key, strlen(key));
  if (found) {
    const char *number = found + strlen(key);
    char *head = format_string("\n%.*s = ", (int)(token_end(number) - number), number);
    const char *node = strstr(buffer_string(&file->ir), head);
    if (node) {
      buffer_append(out, line, (size_t)(number - line));
      buffer_append(out, node + strlen(head), strcspn(node + strlen(head), "\n"));
      line = token_end(number);
    }
    free(head);
  }
  buffer_append(out, line, (size_t)(end - line));
}

char *mir_file_function(const MirFile *file, const char *name) {
  char *plain = token_unquote(name);
  Text place = pool_find(&file->names, plain, strlen(plain));
  free(plain);
  if (!place || place > file->documents.count)
    return NULL;
  Buffer document = {0};
  for (const char *line = file->documents.items[place - 1]; !ends_document(line); line = next_line(line))
    add_line(&document, file, line);
  return buffer_release(&document);
}

void mir_file_free(MirFile *file) {
  vec_free(&file->ir);
  vec_free(&file->documents);
  pool_free(&file->names);
}
