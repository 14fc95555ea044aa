// A pipeline makes thousands of slices, so they are cut from the text, and LLVM never reads the whole.
#include "engine/llvm/slice.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"
#include "engine/llvm/outline.h"
#include "engine/llvm/source_lines.h"

#include <ctype.h>

// Callees that are far larger than the caller has become were dropped, and not inlined.
enum { INLINED_BYTES_PER_BYTE = 8, MIN_INLINED_BYTES = 1 << 16 };

typedef struct {
  const Dump *dump;
  const char *text;
  char sigil;
  uint32_t number; // in the slice
} Numbered;

typedef struct {
  const Snapshot *snapshot;
  Map seen, numbers;
  VEC(const DumpEntity *) named;
  VEC(Numbered) numbered;
  uint32_t written, groups, nodes;
  Buffer types, globals, definitions, trailer;
  bool hides_facts;
} Slicer;

static void note_name(Slicer *s, const Dump *dump, const char *name, const char *end) {
  const DumpEntity *entity = *name == '%' ? dump_find(dump, name) : snapshot_find(s->snapshot, name);
  if (entity && map_add(&s->seen, hash_bytes(name, (size_t)(end - name))))
    vec_push(&s->named, entity);
}

// Takes back the ", !dbg " of an attachment, or the ", " of an operand, whose node is left out.
static void drop_reference(Buffer *out) {
  uint32_t end = out->count;
  if (vec_last(out) == '{') {
    buffer_add(out, "null");
    return;
  }
  if (end > 1 && out->items[end - 2] != ',')
    while (end && out->items[--end] != '!')
      continue;
  while (end && strchr(", ", out->items[end - 1]))
    end--;
  buffer_truncate(out, end);
}

static void add_reference(Slicer *s, Buffer *out, const Dump *dump, const char *name) {
  const DumpLines *lines = *name == '#' ? &dump->groups : &dump->nodes;
  size_t number = strtoul(name + 1, NULL, 10);
  const char *text = number < lines->count ? lines->items[number] : NULL;
  if (!text || starts_with(text, "!DI") || starts_with(text, "distinct !DI")) {
    drop_reference(out);
    return;
  }
  // Two dumps may have the same attribute group, but their nodes are never taken for the same.
  uint64_t key = *name == '#' ? hash_bytes(text, (size_t)(line_end(text) - text)) : key_pointer(text);
  if (!map_get(&s->numbers, key)) {
    vec_push(&s->numbered, (Numbered){dump, text, *name, *name == '#' ? s->groups++ : s->nodes++});
    map_put(&s->numbers, key, vec_last(&s->numbered).number + 1);
  }
  buffer_add_char(out, *name);
  buffer_add_unsigned(out, map_get(&s->numbers, key) - 1);
}

// The text must end in a newline.
static void add_text(Slicer *s, Buffer *out, const Dump *dump, const char *at, const char *end) {
  while (at < end) {
    size_t plain = strcspn(at, "%@!#\";\n");
    buffer_append(out, at, plain);
    at += plain;
    const char *after = *at == ';' ? line_end(at) : token_end(at);
    if ((*at == '!' || *at == '#') && isdigit((unsigned char)at[1]))
      add_reference(s, out, dump, at);
    else if (*at != ';')
      buffer_append(out, at, (size_t)(after - at));
    if (*at == '%' || *at == '@')
      note_name(s, dump, at, after);
    while (*at == '\n' && after < end && is_debug_line(after))
      after = next_line(after);
    at = *at ? after : end;
  }
}

// A comdat only concerns the linker, and a patch has none.
static Buffer line_without_comdat(const char *line) {
  Buffer kept = {0};
  for (const char *at = line, *end; at < line_end(line); at = end) {
    end = token_find(at + (*at == ' '), " ");
    bool is_comdat = starts_with(at, " comdat") && strchr(" (,\n", at[strlen(" comdat")]);
    if (is_comdat && kept.count && vec_last(&kept) == ',' && end[-1] != ',')
      buffer_truncate(&kept, kept.count - 1);
    if (!is_comdat)
      buffer_append(&kept, at, (size_t)(end - at));
  }
  buffer_add_char(&kept, '\n');
  return kept;
}

// And frees it.
static void add_line(Slicer *s, Buffer *out, const Dump *dump, Buffer line) {
  add_text(s, out, dump, line.items, line.items + line.count);
  vec_free(&line);
}

static bool has_word(const char *line, const char *end, const char *words) {
  for (const char *at = line; at < end && *at != '\n'; at = skip_spaces(token_find(at, " ")))
    if (words_contain(words, at, (size_t)(token_end(at) - at)))
      return true;
  return false;
}

static bool header_has(const DumpEntity *entity, const char *words) {
  return has_word(entity->start, *entity->start == 'd' ? entity->name : entity->end, words);
}

// A patch cannot say dso_local, which the module's own header still does.
static Buffer header_of(const Slicer *s, const DumpEntity *function) {
  const DumpEntity *first = dump_find(s->snapshot->module, function->name);
  const char *at = function->start + strlen("define");
  bool is_lost = first != function && header_has(first, "dso_local") &&
                 !header_has(function, "dso_local\tinternal\tprivate\thidden\tprotected");
  if (is_lost && has_word(at + 1, at + 2, "available_externally\tlinkonce\tlinkonce_odr\tweak\tweak_odr"))
    at = token_end(at + 1);
  char *line = format_string("%.*s%s%.*s", (int)(at - function->start), function->start, is_lost ? " dso_local" : "",
                             (int)(next_line(at) - at), at);
  Buffer header = line_without_comdat(line);
  free(line);
  return header;
}

static void add_definition(Slicer *s, const DumpEntity *function) {
  add_line(s, &s->definitions, function->dump, header_of(s, function));
  const char *body = line_end(function->start);
  buffer_truncate(&s->definitions, s->definitions.count - 1);
  add_text(s, &s->definitions, function->dump, body, function->end);
}

static void add_declaration(Slicer *s, const DumpEntity *function) {
  Buffer header = header_of(s, function), declaration = {0};
  Entity entity = {header.items, header.items + header.count, token_find(header.items, "@"), strrchr(header.items, '{'),
                   ENTITY_DECLARED};
  outline_print(&declaration, &(Outline){.items = &entity, .count = 1});
  add_line(s, &s->globals, function->dump, declaration);
  vec_free(&header);
  s->hides_facts = true;
}

static void add_global(Slicer *s, const DumpEntity *global) {
  if (*global->start == '@' && header_has(global, "alias\tifunc")) {
    buffer_printf(&s->globals, "%.*s = external global [0 x i8]\n", (int)(token_end(global->name) - global->name),
                  global->name);
    s->hides_facts = true;
    return;
  }
  s->hides_facts |= *global->start == '@' && header_has(global, "internal\tprivate") && header_has(global, "global");
  add_line(s, *global->start == '%' ? &s->types : &s->globals, global->dump, line_without_comdat(global->start));
}

static void add_numbered(Slicer *s) {
  for (; s->written < s->numbered.count; s->written++) {
    Numbered next = s->numbered.items[s->written];
    buffer_printf(&s->trailer, next.sigil == '#' ? "attributes #%u = " : "!%u = ", next.number);
    add_text(s, &s->trailer, next.dump, next.text, next_line(next.text));
  }
}

static Slicer begin_slice(const Snapshot *snapshot, const DumpEntity *definition) {
  Slicer s = {.snapshot = snapshot};
  map_add(&s.seen, hash_bytes(definition->name, (size_t)(token_end(definition->name) - definition->name)));
  add_definition(&s, definition);
  add_numbered(&s);
  return s;
}

static void slicer_free(Slicer *s) {
  map_free(&s->seen);
  map_free(&s->numbers);
  vec_free(&s->named);
  vec_free(&s->numbered);
  vec_free(&s->types);
  vec_free(&s->globals);
  vec_free(&s->definitions);
  vec_free(&s->trailer);
}

uint64_t slice_hash(const Snapshot *snapshot, const DumpEntity *definition) {
  Slicer s = begin_slice(snapshot, definition);
  buffer_add(&s.definitions, buffer_string(&s.trailer));
  uint64_t hash = hash_bytes(s.definitions.items, s.definitions.count);
  slicer_free(&s);
  return hash;
}

static bool may_be_replaced(const Snapshot *snapshot, const DumpEntity *function) {
  const DumpEntity *first = dump_find(snapshot->module, function->name);
  return header_has(first, "weak\tlinkonce") ||
         (!header_has(first, "dso_local\tinternal\tprivate\thidden\tprotected") &&
          strstr(snapshot->module->text, "!\"SemanticInterposition\", i32 1"));
}

static uint32_t count_mentions(const char *text, const char *end, const char *name) {
  size_t length = (size_t)(token_end(name) - name);
  uint32_t count = 0;
  for (const char *at = text; (at = memmem(at, (size_t)(end - at), name, length)); at++)
    count += token_end(at) == at + length;
  return count;
}

static bool may_be_inlined(const Slicer *s, const DumpEntity *caller, const DumpEntity *callee, const char *after) {
  if (!after || s->definitions.count > MIN_INLINED_BYTES + INLINED_BYTES_PER_BYTE * strlen(after) ||
      may_be_replaced(s->snapshot, callee))
    return false;
  uint32_t left = count_mentions(strstr(after, "\ndefine "), after + strlen(after), callee->name);
  return !left || left < count_mentions(caller->start, caller->end, callee->name);
}

bool is_emptied_for_removal(const DumpEntity *function) {
  const char *text = function->dump->text;
  return starts_with(next_line(function->start), "  unreachable\n}\n") &&
         header_has(function, "internal\tprivate\tlinkonce\tlinkonce_odr\tavailable_externally") &&
         count_mentions(text, text + strlen(text), function->name) == 1;
}

static int by_number(const void *a, const void *b) {
  const char *first = (*(const DumpEntity *const *)a)->name, *second = (*(const DumpEntity *const *)b)->name;
  return (int)(strtol(first + 1, NULL, 10) - strtol(second + 1, NULL, 10));
}

// LLVM wants the globals that have numbers for names in rising order.
static void sort_globals(Slicer *s) {
  Dump *lines = dump_index(buffer_release(&s->globals));
  VEC(const DumpEntity *) numbered = {0};
  VEC_EACH (entity, &lines->entities)
    if (isdigit((unsigned char)entity->name[1]))
      vec_push(&numbered, entity);
    else
      buffer_append(&s->globals, entity->start, (size_t)(entity->end - entity->start));
  if (numbered.count)
    qsort((void *)numbered.items, numbered.count, sizeof *numbered.items, by_number);
  VEC_EACH (entity, &numbered)
    buffer_append(&s->globals, (*entity)->start, (size_t)((*entity)->end - (*entity)->start));
  vec_free(&numbered);
  dump_free(lines);
}

Slice slice_of(const Snapshot *snapshot, const DumpEntity *definition, const char *after) {
  Slicer s = begin_slice(snapshot, definition);
  for (uint32_t i = 0; i < s.named.count; i++) {
    const DumpEntity *entity = s.named.items[i];
    if (!entity_is_definition(entity))
      add_global(&s, entity);
    else if (may_be_inlined(&s, definition, entity, after))
      add_definition(&s, entity);
    else
      add_declaration(&s, entity);
    add_numbered(&s);
  }
  sort_globals(&s);
  Slice slice = {.hides_facts = s.hides_facts};
  for (const char *line = snapshot->module->text; *line && *line != '\n'; line = next_line(line))
    if (starts_with(line, "target "))
      buffer_append(&slice.text, line, (size_t)(next_line(line) - line));
  buffer_printf(&slice.text, "\n%s%s\n%s\n%s", buffer_string(&s.types), buffer_string(&s.globals), s.definitions.items,
                buffer_string(&s.trailer));
  slicer_free(&s);
  return slice;
}

void slice_expose_variables(Buffer *text) {
  Buffer exposed = {0};
  const char *copied = text->items;
  for (const char *line = text->items; *line && !starts_with(line, "define "); line = next_line(line)) {
    const char *linkage = *line == '@' ? token_end(line) + strlen(" = ") : NULL;
    if (!linkage || !has_word(linkage, linkage + 1, "internal\tprivate") ||
        !has_word(linkage, line_end(line), "global"))
      continue;
    buffer_printf(&exposed, "%.*sdso_local", (int)(linkage - copied), copied);
    copied = token_end(linkage);
  }
  buffer_add(&exposed, copied);
  vec_free(text);
  *text = exposed;
}
