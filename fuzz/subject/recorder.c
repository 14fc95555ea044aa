#include "fuzz/subject/recorder.h"

#include "engine/ir/token.h"
#include "engine/llvm/slice.h"
#include "fuzz/subject/input.h"
#include "fuzz/subject/pass_table.h"

enum { MAX_SAID_BYTES = 1 << 16 };

static int name_length(const DumpEntity *function) { return (int)(token_end(function->name) - function->name); }

static Text name_of(Trace *trace, const DumpEntity *function) {
  return pool_intern(&trace->names, function->name + 1, (size_t)name_length(function) - 1);
}

// A step's result is mostly the next one's start.
static Stored store_slice(Recorder *r, const Buffer *text) {
  uint64_t hash = hash_bytes(text->items, text->count);
  if (!map_get(&r->slices, hash)) {
    vec_push(&r->stored, trace_store(r->trace, text->items, text->count));
    map_put(&r->slices, hash, r->stored.count);
  }
  return r->stored.items[map_get(&r->slices, hash) - 1];
}

static Stored store_lines(Trace *trace, const DumpEntity *function) {
  SourceLines lines = source_lines_of(function, &trace->names);
  Stored stored = trace_store(trace, lines.items, lines.count * sizeof *lines.items);
  vec_free(&lines);
  return stored;
}

static Step begin_step(const Recorder *r, const char *title) {
  char *name = pass_name(title);
  Step step = {.pass = pool_string(&r->trace->names, name),
               .title = pool_string(&r->trace->names, title),
               .is_across = r->event.unit < UNIT_FUNCTION};
  free(name);
  return step;
}

static bool is_repeat(Trace *trace, const Step *step, const Buffer *before, const Buffer *after) {
  const char *pass = trace_text(trace, step->pass);
  uint64_t parts[] = {hash_bytes(pass, strlen(pass)), hash_bytes(before->items, before->count),
                      hash_bytes(after->items, after->count)};
  bool repeats = trace->seen && !map_add(trace->seen, hash_bytes(parts, sizeof parts));
  trace->repeats += repeats;
  return repeats;
}

// `old` may be NULL.
static void add_step(Recorder *r, const DumpEntity *old, const Snapshot *next, const DumpEntity *function) {
  Trace *trace = r->trace;
  Step step = begin_step(r, r->title);
  Slice after = slice_of(next, function, NULL),
        before = old ? slice_of(&r->snapshot, old, step.is_across ? after.text.items : NULL) : (Slice){0};
  if (!is_repeat(trace, &step, &before.text, &after.text)) {
    step.function = name_of(trace, function);
    step.before = old ? store_slice(r, &before.text) : (Stored){0};
    step.after = store_slice(r, &after.text);
    step.lines = store_lines(trace, function);
    step.hides_facts = before.hides_facts || after.hides_facts;
    vec_push(&trace->steps, step);
    if (trace->tick)
      trace->tick(trace);
  }
  vec_free(&before.text);
  vec_free(&after.text);
}

// Adds a step if the function is not what it is in the recorder's own snapshot.
static void compare(Recorder *r, const Snapshot *next, const DumpEntity *function) {
  Text name = name_of(r->trace, function);
  if (!name_is(trace_text(r->trace, name), r->trace->function))
    return;
  const DumpEntity *old = snapshot_find(&r->snapshot, function->name);
  old = entity_is_definition(old) ? old : NULL;
  if (!map_get(&r->versions, name)) {
    vec_push(&r->hashes, old ? slice_hash(&r->snapshot, old) : 0);
    map_put(&r->versions, name, r->hashes.count);
  }
  uint64_t hash = slice_hash(next, function), *last = &r->hashes.items[map_get(&r->versions, name) - 1];
  if ((!old || hash != *last) && !(r->event.unit == UNIT_SCC && is_emptied_for_removal(function)))
    add_step(r, old, next, function);
  *last = hash;
}

// The one function that the last pass was given, or NULL.
static const DumpEntity *function_in_hand(const Recorder *r, const Dump *module) {
  if (!r->event.functions || !*r->event.functions)
    return NULL;
  VEC_EACH (entity, &module->entities) {
    if (!entity_is_definition(entity))
      continue;
    char *spelled = format_string("%.*s", name_length(entity) - 1, entity->name + 1), *plain = token_unquote(spelled);
    bool matches = strcmp(plain, r->event.functions) == 0;
    free(spelled);
    free(plain);
    if (matches)
      return entity;
  }
  return NULL;
}

static void take_patch(Recorder *r, Dump *patch) {
  compare(r, &r->snapshot, &vec_last(&patch->entities));
  snapshot_patch(&r->snapshot, patch);
}

static void take_module(Recorder *r, Dump *module) {
  Snapshot next = {.module = module};
  const DumpEntity *only = r->event.unit >= UNIT_FUNCTION ? function_in_hand(r, module) : NULL;
  VEC_EACH (entity, &module->entities)
    if (r->snapshot.module && entity_is_definition(entity) && (!only || entity == only))
      compare(r, &next, entity);
  snapshot_free(&r->snapshot);
  r->snapshot = next;
}

static void end_dump(Recorder *r) {
  const Snapshot *now = &r->snapshot;
  bool is_same = now->module && !now->patches.count && strcmp(now->module->text, buffer_string(&r->dump)) == 0;
  if (!is_same && !r->is_in_body && starts_with(buffer_string(&r->dump), "; ModuleID")) {
    Dump *dump = dump_index(buffer_release(&r->dump));
    (dump_is_patch(dump) ? take_patch : take_module)(r, dump);
  }
  buffer_truncate(&r->dump, 0);
  free(r->title);
  r->title = NULL;
  r->is_in_body = false;
}

// Nothing marks the end of a dump, and a pass may write to standard error too.
static bool continues_dump(Recorder *r, const char *line) {
  static const char *const keywords[] = {"source_filename ", "target ", "module asm ", "declare ", "attributes #"};
  if (r->is_in_body || starts_with(line, "define ")) {
    r->is_in_body = *line != '}';
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(keywords); i++)
    if (*line == *keywords[i] && starts_with(line, keywords[i]))
      return true;
  return *line && strchr("\n;@%!$", *line);
}

// "*** IR Dump After LICMPass on loop ... ***", or "*** IR Dump After CodeGen Prepare (codegenprepare) *** ..."
static char *title_in(const Recorder *r, const char *banner) {
  const char *start = banner + strlen(DUMP_BANNER), *end = strchr(start, '\n');
  const char *stars = memmem(start, (size_t)(end - start), " ***", strlen(" ***")),
             *on = r->event.is_legacy ? NULL : memmem(start, (size_t)(end - start), " on ", strlen(" on "));
  end = stars ? stars : end;
  return format_string("%.*s", (int)((on ? on : end) - start), start);
}

// Returns whether a pass begins or ends.
static bool take_line(Recorder *r, const char *line, size_t length) {
  if (r->title && continues_dump(r, line)) {
    buffer_append(&r->dump, line, length);
    return false;
  }
  if (r->title)
    end_dump(r);
  line += starts_with(line, "; " DUMP_BANNER) ? strlen("; ") : 0;
  if (starts_with(line, DUMP_BANNER)) {
    r->title = title_in(r, line);
  } else if (pass_event_read(&r->event, line)) {
    buffer_truncate(&r->said, 0);
    r->events_left -= r->events_left != 0;
    return r->events_left != 0;
  } else if (!is_pass_manager_chatter(line) && r->said.count < MAX_SAID_BYTES) {
    buffer_append(&r->said, line, length);
  }
  return false;
}

bool recorder_follow(void *recorder, Buffer *errors) {
  bool has_got_further = false;
  const char *line = buffer_string(errors), *last = line + errors->count;
  for (const char *end; (end = memchr(line, '\n', (size_t)(last - line))); line = end + 1)
    has_got_further |= take_line(recorder, line, (size_t)(end + 1 - line));
  if (errors->count) {
    memmove(errors->items, line, (size_t)(last - line));
    buffer_truncate(errors, (uint32_t)(last - line));
  }
  return has_got_further;
}

void recorder_finish(Recorder *r, const Buffer *errors) {
  if (r->title)
    end_dump(r);
  buffer_add(&r->said, buffer_string(errors));
}

void recorder_add_breakdown(Recorder *r, const Buffer *module) {
  Trace *trace = r->trace;
  Step step = begin_step(r, r->event.pass);
  const DumpEntity *function = r->snapshot.module ? function_in_hand(r, r->snapshot.module) : NULL;
  if (function) {
    function = snapshot_find(&r->snapshot, function->name);
    Slice before = slice_of(&r->snapshot, function, NULL);
    step.function = name_of(trace, function);
    step.before = store_slice(r, &before.text);
    step.lines = store_lines(trace, function);
    vec_free(&before.text);
  } else {
    step.before = store_slice(r, module);
  }
  vec_push(&trace->steps, step);
}

void recorder_free(Recorder *r) {
  snapshot_free(&r->snapshot);
  pass_event_free(&r->event);
  vec_free(&r->said);
  vec_free(&r->dump);
  map_free(&r->versions);
  vec_free(&r->hashes);
  map_free(&r->slices);
  vec_free(&r->stored);
}
