#include "fuzz/campaign/family.h"

#include "engine/ir/print.h"
#include "engine/llvm/listing.h"
#include "engine/support/file.h"
#include "fuzz/subject/input.h"

enum { MAX_RUN_LINES = 3 };

Family *family_new(const char *preamble) {
  Family *family = NEW(Family, 1);
  family->preamble = copy_string(preamble);
  family->has_target = strstr(preamble, "\ntarget ");
  RunLines lines = run_lines_of(preamble, "");
  if (!lines.items->skip) {
    family->pipeline = copy_string(lines.items->pipeline);
    family->arguments = merge_arguments(&lines.items->arguments, &(StringList){0}, false);
  }
  run_lines_free(&lines);
  return family;
}

void family_free(Family *family) {
  VEC_EACH (waiting, &family->waiting) {
    free(waiting->text);
    free(waiting->path);
  }
  vec_free(&family->waiting);
  feature_corpus_free(&family->parents);
  string_list_free(&family->arguments);
  free(family->preamble);
  free(family->pipeline);
  free(family);
}

char *family_input(const Family *family, const Sketch *sketch) {
  Buffer text = {0};
  Sketch stored = *sketch;
  stored.preamble = pool_string(sketch->pool, family->preamble);
  sketch_write(&text, &stored);
  return text.items;
}

char *function_as_input(const Function *f, const char *preamble) {
  Buffer printed = {0}, input = {0};
  ir_print_alone(&printed, f);
  const char *rest = printed.items;
  while (starts_with(rest, "target "))
    rest = next_line(rest);
  buffer_printf(&input, "%s%s%s", SKETCH_MAGIC, preamble, rest);
  vec_free(&printed);
  if (input.count > MAX_SKETCH_BYTES)
    vec_free(&input);
  return input.items;
}

static bool is_about_target(const char *argument) {
  return starts_with(argument, "-mtriple") || starts_with(argument, "-data-layout") ||
         starts_with(argument, "-mattr") || starts_with(argument, "-mcpu");
}

// A test's file must not make a campaign load code or write files, nor a pass abort on what a test alone expects of it.
// Each option gets a value, by which the RUN line of a finding is known to need it.
static void add_run_line(Buffer *out, const RunLine *run, bool keeps_target) {
  Buffer command = {0};
  char *passes = format_string("-passes=%s", run->pipeline);
  buffer_add(&command, "opt");
  buffer_add_word(&command, passes);
  VEC_EACH (argument, &run->arguments) {
    bool is_dropped = starts_with(*argument, "-load") || strpbrk(*argument, "%/") || strstr(*argument, "-file") ||
                      strstr(*argument, "-output") || strstr(*argument + 1, "-verify-") ||
                      starts_with(*argument, "-mtriple") || starts_with(*argument, "-data-layout") ||
                      (!keeps_target && is_about_target(*argument));
    char *word = format_string("%s%s", *argument, strchr(*argument, '=') ? "" : "=true");
    if (!is_dropped)
      buffer_add_word(&command, word);
    free(word);
  }
  buffer_printf(out, "; RUN: %s %%s\n", command.items);
  vec_free(&command);
  free(passes);
}

static bool names_target(const Buffer *source, const StringList *arguments) {
  bool does = strstr(source->items, "target triple") || strstr(source->items, "target datalayout") ||
              strstr(source->items, "\"target-") || strstr(source->items, "@llvm.x86.");
  VEC_EACH (argument, arguments)
    does |= is_about_target(*argument);
  return does;
}

static bool add_functions(StringList *inputs, Reader *reader, const Buffer *source, const RunLine *run,
                          bool keeps_target, Error *error) {
  static const SubjectKind no_subject = {.takes_engine_options = true};
  Pool pool = {0};
  Module *module =
      read_with_arguments(&(Subject){.options.kind = &no_subject}, &run->arguments, reader, &pool, source, error);
  Buffer preamble = {0};
  buffer_printf(&preamble, "; family %016llx\n", (unsigned long long)hash_bytes(source->items, source->count));
  if (run->pipeline)
    add_run_line(&preamble, run, keeps_target);
  if (module && keeps_target && names_target(source, &run->arguments)) {
    buffer_printf(&preamble, "target datalayout = \"%s\"\n", pool_get(&pool, module->data_layout));
    if (module->triple)
      buffer_printf(&preamble, "target triple = \"%s\"\n", pool_get(&pool, module->triple));
  }
  for (uint32_t i = 0; module && i < module->functions.count; i++) {
    char *input = function_as_input(module->functions.items[i], preamble.items);
    if (input)
      vec_push(inputs, input);
  }
  vec_free(&preamble);
  module_free(module);
  pool_free(&pool);
  return module;
}

bool seed_file_read(StringList *inputs, Reader *reader, const char *path, bool keeps_target, Error *error) {
  Buffer source = {0};
  if (!file_read(path, &source, error))
    return false;
  buffer_add(&source, "");
  RunLines lines = run_lines_of(source.items, path);
  unsigned taken = 0;
  bool is_read = false;
  VEC_EACH (run, &lines)
    if (!run->skip && taken++ < MAX_RUN_LINES)
      is_read |= add_functions(inputs, reader, &source, run, keeps_target, error);
  if (!taken)
    is_read = add_functions(inputs, reader, &source, &(RunLine){0}, keeps_target, error);
  run_lines_free(&lines);
  vec_free(&source);
  return is_read;
}
