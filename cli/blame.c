// widen blame: from the user's files to their steps.
#include "cli/blame.h"

#include "engine/llvm/passes.h"
#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "fuzz/campaign/blamed.h"
#include "fuzz/subject/compilation.h"

#include <stdio.h>

// Beside -p, a file picks its entries.
static bool is_wanted(const Compilation *compilation, const StringList *files) {
  bool is_named = !files->count;
  VEC_EACH (file, files)
    is_named |= file_same(*file, compilation->file);
  return is_named;
}

static Compilations list_database(Blaming *b) {
  const Options *options = b->batch.options;
  Compilations all = {0}, wanted = {0};
  Error error = {0};
  bool was_read =
      compilations_read(&all, options->database, &error) && (all.count || fail(&error, "it compiles no C or C++ file"));
  if (!was_read)
    batch_complain(&b->batch, options->database, &error);
  VEC_EACH (file, &options->operands) {
    bool is_listed = !was_read;
    VEC_EACH (compilation, &all)
      is_listed |= file_same(*file, compilation->file);
    if (!is_listed)
      batch_complain(&b->batch, *file, &(Error){.message = "the compilation database has no such file"});
  }
  VEC_EACH (compilation, &all)
    if (was_read && is_wanted(compilation, &options->operands))
      vec_push(&wanted, *compilation);
    else
      compilation_free(compilation);
  vec_free(&all);
  return wanted;
}

static Compilations list_files(Blaming *b) {
  Compilations list = {0};
  StringList files = {0};
  if (b->batch.options->operands.count)
    files = batch_list_files(&b->batch, &b->batch.options->operands);
  else
    batch_complain(&b->batch, NULL,
                   &(Error){.message = "no input: name a C, C++, .ll or .bc file, or -p compile_commands.json"});
  VEC_EACH (file, &files)
    vec_push(&list, (Compilation){.file = *file});
  vec_free(&files);
  return list;
}

static bool needs_front_end(const Compilation *compilation) {
  bool names_language = false;
  VEC_EACH (flag, &compilation->flags)
    names_language |= starts_with(*flag, "-x");
  return names_language || is_source_file(compilation->file);
}

static void add_flags(Compilation *compilation, const Options *options) {
  VEC_EACH (flag, &options->compiler_flags)
    vec_push(&compilation->flags, copy_string(*flag));
  // The front end settles sizes and calling conventions, so it is too late to change the triple afterwards.
  const Target *target = options_reader(options).target;
  if (target && needs_front_end(compilation))
    vec_push(&compilation->flags, format_string("--target=%s", target->triple));
}

static bool load_ir(const char *file, const Optimization *wanted, Buffer *text, Error *error) {
  if (ends_with(file, ".rs"))
    return fail(error,
                "Rust is read as IR, which rustc -O -C no-prepopulate-passes -C debuginfo=1 --emit=llvm-ir writes");
  if (wanted->left_over)
    complain_of("warning: %s: %s has no effect on a file that is IR already", file, wanted->left_over);
  return file_read(file, text, error) && (is_bitcode(text) || tidy_characters(text, error));
}

static bool compile(const Options *options, const Compilation *compilation, Buffer *text, Error *error) {
  char *compiler = options->compiler ? copy_string(options->compiler) : format_string("clang-%u", llvm_major_version());
  Buffer diagnostics = {0};
  progress("%s: compiling", compilation->file);
  bool compiled = compilation_emit_ir(compilation, compiler, text, &diagnostics, error);
  progress_clear();
  fputs(buffer_string(&diagnostics), stderr);
  vec_free(&diagnostics);
  free(compiler);
  return compiled;
}

// The user's own come first, then those of the compiler's flags, and then what the module says of itself.
static StringList arguments_for(const Options *options, const Optimization *wanted, const Buffer *text) {
  StringList given = {0};
  VEC_EACH (argument, &options->arguments)
    vec_push(&given, copy_string(*argument));
  VEC_EACH (argument, &wanted->arguments)
    vec_push(&given, copy_string(*argument));
  StringList arguments = arguments_for_file(&given, text, options->target != NULL);
  string_list_free(&given);
  return arguments;
}

static void show_tracing(const Trace *trace) {
  const Step *step = &vec_last(&trace->steps);
  progress("running the passes: %u steps, now %s on @%s", trace->steps.count, trace_text(trace, step->pass),
           trace_text(trace, step->function));
}

static bool record_steps(Blaming *b, const Buffer *text, const Optimization *wanted, Buffer *module, Error *error) {
  const Options *options = b->batch.options;
  StringList arguments = arguments_for(options, wanted, text);
  int level = options->no_codegen || options->mir ? NO_CODEGEN : wanted->codegen_level;
  subject_set_pass(&b->subject, options->pass ? options->pass : wanted->pipeline, false);
  bool recorded =
      read_for_tracing(module, &b->subject, &arguments, (Reader){.target = subject_target(&b->subject)}, text, error) &&
      (trace_record(&b->trace, &b->subject, module, level) || fail(error, "%s", b->subject.error.message));
  if (recorded && !b->trace.steps.count && !b->trace.repeats && strstr(buffer_string(module), " optnone "))
    complain_of("warning: %s: LLVM skips optnone functions, as all those from -O0 are; put -O2 after --", b->file);
  string_list_free(&arguments);
  return recorded;
}

static void explain_for_source(const Blaming *b, Error *error) {
  error->line = 0; // it would be one of the IR's
  if (strstr(error->message, "<stdin>:"))
    error_format(error, "%s; name a clang of release %u with --cc", error->message, b->subject.version);
}

static void blame_file(Blaming *b, const Compilation *compilation) {
  Optimization wanted = optimization_of(compilation);
  Buffer text = {0}, module = {0};
  Error error = {0};
  b->file = compilation->file;
  b->trace = (Trace){.function = b->batch.options->function, .seen = &b->seen, .tick = show_tracing};
  bool recorded = (needs_front_end(compilation) ? compile(b->batch.options, compilation, &text, &error)
                                                : load_ir(b->file, &wanted, &text, &error)) &&
                  record_steps(b, &text, &wanted, &module, &error);
  vec_free(&text);
  if (needs_front_end(compilation))
    explain_for_source(b, &error);
  if (recorded)
    blame_check_steps(b);
  if (!recorded || (b->batch.options->mir && !blame_machine(b, &module, wanted.codegen_level, &error)))
    batch_complain(&b->batch, b->file, &error);
  vec_free(&module);
  b->batch.repeats += b->trace.repeats;
  subject_set_pass(&b->subject, "every step", false);
  trace_free(&b->trace);
  optimization_free(&wanted);
}

// --llc names a second subject, which takes over from the optimizer.
static bool open_subject(Blaming *b, bool is_machine, Error *error) {
  Subject *subject = is_machine ? &b->machine : &b->subject;
  Options own = *b->batch.options;
  SubjectOptions wanted;
  memset(&own.subjects, 0, sizeof own.subjects);
  VEC_EACH (choice, &b->batch.options->subjects)
    if ((choice->kind == &llc_subject) == is_machine)
      vec_push(&own.subjects, *choice);
  if (!is_machine && !own.subjects.count)
    vec_push(&own.subjects, (SubjectChoice){&linked_subject, NULL});
  *(is_machine ? &own.pass : &own.mir) = NULL;
  bool opened = (is_machine && !own.mir)
                    ? !own.subjects.count || fail(error, "blame takes --llc only together with --mir")
                    : subject_options(&own, &wanted, error) && (subject_open(subject, &wanted, b->batch.checker) ||
                                                                fail(error, "%s", subject->error.message));
  vec_free(&own.subjects);
  return opened;
}

static bool open_store(Blaming *b, Error *error) {
  const Options *options = b->batch.options;
  if (!options->output && !b->known.lines.count)
    return true;
  const char *folder = options->output ? options->output : subject_folder(&b->subject);
  return folder ? store_open(&b->store, folder, true, error) : fail(error, "%s", b->subject.error.message);
}

static bool open_blaming(Blaming *b, Options *options) {
  Error error = {0};
  *b = (Blaming){.store.lock = -1};
  options->budget = options->budget ? options->budget : STEP_BUDGET;
  options->timeout = options->timeout ? options->timeout : STEP_SECONDS;
  batch_open(&b->batch, options);
  if (options->known && !known_open(&b->known, options->known, &error))
    batch_complain(&b->batch, options->known, &error);
  else if (!open_subject(b, false, &error) || !open_subject(b, true, &error) || !open_store(b, &error))
    batch_complain(&b->batch, NULL, &error);
  return !b->batch.had_error;
}

static void save_run(Blaming *b) {
  const Batch *batch = &b->batch;
  uint64_t failures = batch->verdicts[VERDICT_REFUTED] + batch->verdicts[VERDICT_FAILED];
  Counts counts = {.executions = batch->total,
                   .changed = batch->total,
                   .undecided = batch->total - batch->verdicts[VERDICT_PROVED] - failures,
                   .failures = failures,
                   .tally = batch->tally};
  Buffer subject = {0};
  Error error = {0};
  subject_describe(&subject, &b->subject);
  if (!blamed_run_save(&b->store, subject.items, &counts, seconds_now() - batch->started, &error))
    batch_complain(&b->batch, NULL, &error);
  vec_free(&subject);
}

static ExitStatus close_blaming(Blaming *b) {
  if (b->store.state && b->batch.total)
    save_run(b);
  batch_warn_of_unmatched(&b->batch, &b->known);
  store_close(&b->store);
  known_close(&b->known);
  subject_close(&b->subject);
  subject_close(&b->machine);
  map_free(&b->seen);
  return batch_close(&b->batch, "step");
}

ExitStatus command_blame(Options *options) {
  Blaming b;
  Compilations list = {0};
  if (open_blaming(&b, options))
    list = (options->database ? list_database : list_files)(&b);
  VEC_EACH (compilation, &list) {
    add_flags(compilation, options);
    blame_file(&b, compilation);
    compilation_free(compilation);
  }
  vec_free(&list);
  return close_blaming(&b);
}
