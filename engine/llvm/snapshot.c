#include "engine/llvm/snapshot.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

#include <ctype.h>

static uint64_t name_hash(const char *name) { return hash_bytes(name, (size_t)(token_end(name) - name)); }

static const char *after_line(const char *line) {
  const char *end = strchrnul(line, '\n');
  return end + (*end != 0);
}

// Returns the next line.
static const char *add_entity(Dump *dump, const char *line) {
  const char *closing = starts_with(line, "define ") ? strstr(line, "\n}\n") : NULL;
  DumpEntity entity = {dump, line, after_line(closing ? closing + 1 : line),
                       *line == 'd' ? token_find(line, "@") : line};
  vec_push(&dump->entities, entity);
  map_put(&dump->places, name_hash(entity.name), dump->entities.count);
  return entity.end;
}

static void add_numbered(Dump *dump, const char *name, size_t size) {
  char *end;
  size_t number = strtoul(name + 1, &end, 10);
  DumpLines *list = *name == '#' ? &dump->groups : &dump->nodes;
  if (number >= size || !starts_with(end, " = "))
    return;
  vec_extend(list, (uint32_t)number + 1);
  list->items[number] = end + strlen(" = ");
}

Dump *dump_index(char *text) {
  Dump *dump = NEW(Dump, 1);
  size_t size = strlen(text);
  dump->text = text;
  for (const char *line = text; *line;) {
    if (*line == '@' || *line == '%' || starts_with(line, "define ") || starts_with(line, "declare ")) {
      line = add_entity(dump, line);
      continue;
    }
    if (*line == '!' && isdigit((unsigned char)line[1]))
      add_numbered(dump, line, size);
    else if (starts_with(line, "attributes #"))
      add_numbered(dump, strchr(line, '#'), size);
    line = after_line(line);
  }
  return dump;
}

void dump_free(Dump *dump) {
  if (!dump)
    return;
  free(dump->text);
  vec_free(&dump->entities);
  vec_free(&dump->groups);
  vec_free(&dump->nodes);
  map_free(&dump->places);
  free(dump);
}

bool dump_is_patch(const Dump *dump) { return starts_with(dump->text, "; ModuleID = '" PATCH_NAME "'"); }

const DumpEntity *dump_find(const Dump *dump, const char *name) {
  uint32_t place = map_get(&dump->places, name_hash(name));
  return place ? &dump->entities.items[place - 1] : NULL;
}

const DumpEntity *snapshot_find(const Snapshot *snapshot, const char *name) {
  uint32_t place = map_get(&snapshot->module->places, name_hash(name));
  if (place && place <= snapshot->patches.count && snapshot->patches.items[place - 1])
    return &vec_last(&snapshot->patches.items[place - 1]->entities);
  return place ? &snapshot->module->entities.items[place - 1] : NULL;
}

void snapshot_patch(Snapshot *snapshot, Dump *patch) {
  uint32_t place = map_get(&snapshot->module->places, name_hash(vec_last(&patch->entities).name));
  REQUIRE(place);
  vec_extend(&snapshot->patches, place);
  dump_free(snapshot->patches.items[place - 1]);
  snapshot->patches.items[place - 1] = patch;
}

void snapshot_free(Snapshot *snapshot) {
  VEC_EACH (patch, &snapshot->patches)
    dump_free(*patch);
  vec_free(&snapshot->patches);
  dump_free(snapshot->module);
  snapshot->module = NULL;
}
