#include "fuzz/campaign/brood.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"
#include "engine/llvm/reader.h"

#include <stdio.h>

#define NAME_PREFIX "widen.f"

Candidate *brood_add(Brood *brood, Sketch *sketch) {
  char name[sizeof NAME_PREFIX "4294967295"];
  uint32_t start = brood->functions.count;
  snprintf(name, sizeof name, NAME_PREFIX "%u", brood->candidates.count);
  sketch_write_function(&brood->functions, sketch, name);
  const char *own = strchr(strstr(brood->functions.items + start, NAME_PREFIX), '(');
  if (brood->functions.count - start > MAX_SKETCH_BYTES ||
      !map_add(&brood->seen, hash_bytes(own, strlen(own)) + sketch->head)) {
    buffer_truncate(&brood->functions, start);
    sketch_free(sketch);
    return NULL;
  }
  brood->lines += sketch->lines.count;
  vec_push(&brood->candidates, (Candidate){*sketch, .start = start, .end = brood->functions.count});
  return &vec_last(&brood->candidates);
}

static Candidate *candidate_named(Brood *brood, const char *name) {
  unsigned long index = starts_with(name, NAME_PREFIX) ? strtoul(name + strlen(NAME_PREFIX), NULL, 10) : UINT32_MAX;
  return index < brood->candidates.count ? &brood->candidates.items[index] : NULL;
}

Candidate *brood_candidate(Brood *brood, const Function *f) { return candidate_named(brood, ir_text(f, f->name)); }

// Returns no text if no candidate is left in the range.
static Buffer write_module(Brood *brood, uint32_t first, uint32_t end) {
  SketchEntities entities = {0};
  Buffer functions = {0}, text = {0};
  for (Candidate *c = brood->candidates.items + first; c < brood->candidates.items + end; c++) {
    c->is_out = c->is_out || !sketch_add_entities(&entities, &c->sketch);
    if (!c->is_out)
      buffer_append(&functions, brood->functions.items + c->start, c->end - c->start);
  }
  if (functions.count)
    sketch_write_module(&text, &entities, brood->preamble, functions.items);
  sketch_entities_free(&entities);
  vec_free(&functions);
  return text;
}

static Candidate *candidate_at_line(Brood *brood, const char *text, unsigned number) {
  Candidate *candidate = NULL;
  for (const char *line = text; *line && number--; line = next_line(line)) {
    if (starts_with(line, "define "))
      candidate = candidate_named(brood, token_find(line, "@") + 1);
    else if (*line == '}' && number)
      candidate = NULL;
  }
  return candidate;
}

// Where LLVM does not say which function is at fault, each half is tried alone.
static Module *read_range(Brood *brood, Pool *pool, uint32_t first, uint32_t end) {
  for (bool is_split = false;;) {
    Error error = {0};
    Buffer text = write_module(brood, first, end);
    Module *module = text.count ? read_valid_functions(pool, text.items, &error) : NULL;
    Candidate *culprit = module || !text.count ? NULL : candidate_at_line(brood, text.items, error.line);
    bool is_over = module || !text.count || is_split;
    vec_free(&text);
    if (is_over)
      return module;
    if (culprit || end - first == 1) {
      (culprit ? culprit : &brood->candidates.items[first])->is_out = true;
      continue;
    }
    module_free(read_range(brood, pool, first, (first + end) / 2));
    module_free(read_range(brood, pool, (first + end) / 2, end));
    is_split = true;
  }
}

Module *brood_read(Brood *brood, Pool *pool) {
  Module *module = read_range(brood, pool, 0, brood->candidates.count);
  VEC_EACH (candidate, &brood->candidates)
    candidate->is_out = true;
  for (uint32_t i = 0; module && i < module->functions.count; i++)
    brood_candidate(brood, module->functions.items[i])->is_out = false;
  if (module && module->functions.count)
    return module;
  module_free(module);
  return NULL;
}

static const char *significant(const char *at) {
  while (*at == ' ' || *at == '\n' || *at == ';')
    at = *at == ';' ? line_end(at) : at + 1;
  return at;
}

// opt gives every function the CPU and the features of its command line, in a group of quoted attributes.
static bool only_names_machine(const char *output, const char *group, Map *verdicts) {
  uint64_t number = strtoul(group + 1, NULL, 10);
  if (!map_get(verdicts, number)) {
    char *start = format_string("\nattributes #%llu = { ", (unsigned long long)number);
    const char *at = strstr(output, start);
    for (at = at ? at + strlen(start) : ""; starts_with(at, "\"target-");)
      at = skip_spaces(token_find(at, " "));
    map_put(verdicts, number, 1 + (*at == '}'));
    free(start);
  }
  return map_get(verdicts, number) > 1;
}

// A difference in spelling counts as a change, which only costs a trial.
static bool reads_the_same(const char *own, const char *end, const char *theirs, const char *output, Map *groups) {
  for (; (own = significant(own)) < end; own++, theirs++) {
    theirs = significant(theirs);
    if (*theirs == '#' && *own == '{' && only_names_machine(output, theirs, groups))
      theirs = significant(token_end(theirs));
    if (*own != *theirs || *own == '#' || *own == '!')
      return false;
    while (own + 1 < end && own[1] == theirs[1] && own[1] > '#' && own[1] != ';')
      own++, theirs++;
  }
  return true;
}

static bool run_all(Brood *brood, Subject *subject, Buffer *output) {
  Buffer text = write_module(brood, 0, brood->candidates.count);
  const SubjectKind *kind = subject->options.kind;
  bool ran = text.count && (kind->list_unchanged ? kind->list_unchanged : kind->run_text)(subject, text.items, output);
  vec_free(&text);
  return ran;
}

static uint32_t count_left(const Brood *brood) {
  uint32_t count = 0;
  VEC_EACH (candidate, &brood->candidates)
    count += !candidate->is_out;
  return count;
}

static void drop_listed(Brood *brood, const char *names) {
  for (const char *line = names; *line; line = next_line(line))
    if (candidate_named(brood, line))
      candidate_named(brood, line)->is_out = true;
}

static void drop_same_text(Brood *brood, const char *output) {
  Map groups = {0};
  for (const char *line = output; (line = strstr(line, "\ndefine ")); line++) {
    Candidate *c = candidate_named(brood, token_find(line + 1, "@") + 1);
    const char *own = brood->functions.items;
    if (c && !c->is_out)
      c->is_out = reads_the_same(own + c->start, own + c->end - 1, line + 1, output, &groups);
  }
  map_free(&groups);
}

uint32_t brood_screen(Brood *brood, Subject *subject) {
  Buffer output = {0};
  if (!run_all(brood, subject, &output)) {
    Pool pool = {0};
    uint32_t before = count_left(brood);
    module_free(brood_read(brood, &pool));
    pool_free(&pool);
    if (count_left(brood) == before || !run_all(brood, subject, &output))
      return 0;
  }
  uint32_t tried = count_left(brood);
  (subject->options.kind->list_unchanged ? drop_listed : drop_same_text)(brood, buffer_string(&output));
  vec_free(&output);
  return tried - count_left(brood);
}

void brood_free(Brood *brood) {
  VEC_EACH (candidate, &brood->candidates) {
    sketch_free(&candidate->sketch);
    free(candidate->path);
  }
  vec_free(&brood->candidates);
  vec_free(&brood->functions);
  map_free(&brood->seen);
  pool_free(&brood->pool);
}
