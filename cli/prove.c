// widen prove
#include "cli/batch.h"

#include "engine/support/file.h"
#include "fuzz/report/known.h"
#include "smt/model/pairs.h"

enum { MAX_GROUP_PAIRS = 1000, MAX_GROUP_BYTES = 64 << 20 };

// Files are read a group at a time, so that small ones share their workers and large ones do not fill memory.
typedef struct {
  Batch batch;
  Pool pool;
  VEC(Module *) modules;
  Pairs pairs;
  VEC(const char *) files; // by pair
  Buffer scripts;
  size_t bytes;
} Proving;

static EntryName name_pair(void *state, uint32_t job) {
  const Proving *p = state;
  return (EntryName){.file = p->files.items[job], .name = pool_get(&p->pool, p->pairs.items[job].source->name)};
}

static void add_suggestions(Entry *entry, CheckOptions options, Pair pair, Verdict verdict) {
  SuggestionList suggestions = {0};
  if (verdict == VERDICT_PROVED || verdict == VERDICT_REFUTED)
    suggestions = (verdict == VERDICT_PROVED ? suggest_flags : suggest_repairs)(options, pair.source, pair.target);
  VEC_EACH (suggestion, &suggestions)
    buffer_printf(&entry->advice, "  suggestion, proved: %s\n", suggestion->text);
  if (!suggestions.count)
    buffer_printf(&entry->advice, "  no suggestion: %s\n",
                  verdict == VERDICT_PROVED    ? "no change of flags was proved"
                  : verdict == VERDICT_REFUTED ? "no dropped flag, freeze or simple precondition was proved to mend it"
                                               : "the pair is not decided");
  json_object_set_new(entry->extra, "suggestions", json_suggestions(&suggestions));
  suggestions_free(&suggestions);
}

static CheckResult prove_pair(void *state, uint32_t job, Entry *entry) {
  Proving *p = state;
  Checker *checker = p->batch.checker;
  Pair pair = p->pairs.items[job];
  CheckResult check = {.outcome = check_pair(checker, pair.source, pair.target)};
  Error error;
  tally_pair(&entry->counts.tally, &check.outcome);
  json_set_count(entry->extra, "z3_confirmed", entry->counts.tally.confirmed);
  if (check.outcome.verdict == VERDICT_PROVED) {
    bool vacuous = check_always_undefined(checker, pair.source);
    if (vacuous)
      check.outcome.detail = copy_string("the source has undefined behaviour on every input, so anything refines it");
    json_object_set_new(entry->extra, "always_ub", json_boolean(vacuous));
  } else {
    check.before = function_clone(pair.source);
    check.after = function_clone(pair.target);
  }
  if (p->batch.options->suggest)
    add_suggestions(entry, checker->options, pair, check.outcome.verdict);
  if (p->batch.options->emit_smt && !check_print_smt(checker, &entry->payload, pair.source, pair.target, &error))
    buffer_printf(&entry->notes, "  no SMT-LIB: %s\n", error.message);
  return check;
}

static void take_script(void *state, uint32_t job, const char *script, size_t size) {
  Proving *p = state;
  const char *destination = p->batch.options->emit_smt;
  if (!size)
    return;
  EntryName name = name_pair(p, job);
  if (!is_folder(destination)) {
    buffer_printf(&p->scripts, "%s; @%s\n%.*s", p->scripts.count ? "(reset)\n" : "", name.name, (int)size, script);
    return;
  }
  char *label = format_string("%s %s", name.file, name.name), *id = finding_id(label),
       *path = format_string("%s/%s.smt2", destination, id);
  Error error = {0};
  if (!file_write(path, script, size, &error))
    batch_complain(&p->batch, NULL, &error);
  free(label);
  free(id);
  free(path);
}

static void finish_group(Proving *p) {
  batch_run(&p->batch, p->pairs.count);
  VEC_EACH (module, &p->modules)
    module_free(*module);
  p->modules.count = p->pairs.count = p->files.count = 0;
  p->bytes = 0;
  pool_free(&p->pool);
}

static void keep_wanted(Proving *p, const char *file) {
  for (uint32_t i = p->pairs.count; i-- > p->files.count;)
    if (!function_is_wanted(p->batch.options, p->pairs.items[i].source))
      vec_remove(&p->pairs, i);
  while (p->files.count < p->pairs.count)
    vec_push(&p->files, file);
}

static void pair_by_name(Proving *p, const StringList *files) {
  Error error = {0};
  VEC_EACH (f, &p->modules.items[0]->functions) {
    Function *target = module_find(p->modules.items[1], pool_get(&p->pool, (*f)->name));
    if (target)
      vec_push(&p->pairs, (Pair){*f, target});
    else if (function_is_wanted(p->batch.options, *f))
      complain_of("%s: @%s is not defined there, and is not checked", files->items[1], pool_get(&p->pool, (*f)->name));
  }
  if (!p->pairs.count &&
      !fail(&error, "%s and %s have no @src and @tgt, and no function in common", files->items[0], files->items[1]))
    batch_complain(&p->batch, NULL, &error);
  keep_wanted(p, files->items[0]);
}

static void complain_of_half(Proving *p, const char *file, const Function *half) {
  const char *name = pool_get(&p->pool, half->name);
  char *partner = pair_partner_name(name);
  Error error = {0};
  error_format(&error, "@%s has no partner: @%s is not defined", name, partner);
  batch_complain(&p->batch, file, &error);
  free(partner);
}

// Returns whether the module has no pair.
static bool add_pairs(Proving *p, Module *module, const char *file) {
  uint32_t before = p->pairs.count;
  const Function *unpaired = pairs_in_module(module, &p->pairs);
  bool is_empty = p->pairs.count == before;
  vec_push(&p->modules, module);
  p->bytes += strlen(module->text);
  keep_wanted(p, file);
  if (unpaired && !is_empty)
    complain_of_half(p, file, unpaired);
  return is_empty;
}

ExitStatus command_prove(Options *options) {
  static const Error no_pair = {.message = "no pair of @src and @tgt; to compare two modules by name, give both"};
  Proving p = {0};
  Batch *batch = &p.batch;
  batch_open(batch, options);
  batch->state = &p;
  batch->name = name_pair;
  batch->work = prove_pair;
  batch->take = take_script;
  batch->to_standard_error = options->emit_smt && strcmp(options->emit_smt, "-") == 0;
  StringList files = batch_list_files(batch, &options->operands);
  Reader reader = options_reader(options);
  bool may_be_versions = files.count == 2 && options->operands.count == 2, unpaired[2] = {0};
  for (uint32_t i = 0; i < files.count; i++) {
    Error error = {0};
    Module *module = reader_read_file(&reader, &p.pool, files.items[i], &error);
    bool is_empty = module && add_pairs(&p, module, files.items[i]);
    if (!module || (is_empty && !may_be_versions))
      batch_complain(batch, files.items[i], module ? &no_pair : &error);
    if (may_be_versions)
      unpaired[i] = is_empty;
    else if (p.pairs.count >= MAX_GROUP_PAIRS || p.bytes >= MAX_GROUP_BYTES)
      finish_group(&p);
  }
  if (unpaired[0] && unpaired[1])
    pair_by_name(&p, &files);
  else if ((unpaired[0] || unpaired[1]) && p.modules.count == 2)
    batch_complain(batch, files.items[unpaired[1]], &no_pair);
  finish_group(&p);
  Error error = {0};
  if (p.scripts.count && !file_write(options->emit_smt, p.scripts.items, p.scripts.count, &error))
    batch_complain(batch, NULL, &error);
  reader_close(&reader);
  string_list_free(&files);
  vec_free(&p.modules);
  vec_free(&p.pairs);
  vec_free(&p.files);
  vec_free(&p.scripts);
  return batch_close(batch, "pair");
}
