#include "engine/llvm/source_lines.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

bool is_debug_line(const char *line) {
  return starts_with(line, "    #dbg_") || starts_with(line, "  call void @llvm.dbg.") ||
         starts_with(line, "  tail call void @llvm.dbg.");
}

// What follows the label on this line, or NULL.
static const char *field(const char *line, const char *label) {
  const char *at = line ? memmem(line, (size_t)(line_end(line) - line), label, strlen(label)) : NULL;
  return at ? at + strlen(label) : NULL;
}

// The node that the label and its ! are followed by, or NULL.
static const char *node_in(const Dump *dump, const char *line, const char *label) {
  const char *digits = field(line, label);
  size_t number = digits ? strtoul(digits, NULL, 10) : SIZE_MAX;
  return number < dump->nodes.count ? dump->nodes.items[number] : NULL;
}

static Text file_of(const Dump *dump, const char *scope, Pool *pool) {
  const char *quoted = field(node_in(dump, scope, " file: !"), "filename: ");
  char *name = token_unquote(quoted && *quoted == '"' ? quoted : "");
  Text file = pool_string(pool, name);
  free(name);
  return file;
}

static SourceLine source_line(const Dump *dump, const char *line, Map *files, Pool *pool) {
  const char *node = node_in(dump, line, " !dbg !");
  const char *scope = *line == 'd' ? node : node_in(dump, node, "scope: !"), *number = field(node, "line: ");
  if (!scope || !number)
    return (SourceLine){0};
  if (!map_get(files, key_pointer(scope)))
    map_put(files, key_pointer(scope), file_of(dump, scope, pool) + 1);
  return (SourceLine){map_get(files, key_pointer(scope)) - 1, (uint32_t)strtoul(number, NULL, 10)};
}

SourceLines source_lines_of(const DumpEntity *definition, Pool *pool) {
  SourceLines lines = {0};
  Map files = {0};
  for (const char *line = definition->start; line < definition->end; line = next_line(line)) {
    bool is_continuation = starts_with(line, "   ") || starts_with(line, "  ]");
    if (is_debug_line(line) || (*line != ' ' && line != definition->start))
      continue;
    lines.count -= is_continuation; // attachments are on an instruction's last line
    vec_push(&lines, source_line(definition->dump, line, &files, pool));
  }
  map_free(&files);
  return lines;
}
