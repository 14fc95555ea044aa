// Running LLVM so that it says what each pass does. The linked LLVM dumps what changes; a program, the whole module.
#include "fuzz/subject/trace.h"

#include "engine/llvm/passes.h"
#include "engine/support/file.h"
#include "fuzz/subject/recorder.h"
#include "fuzz/subject/tool.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { EVENTS_FOR_ANY_INPUT = 20000 }; // and one for each byte, which is a hundred times what -O3 takes

Stored trace_store(Trace *trace, const void *data, size_t size) {
  Stored stored = {trace->size, (uint32_t)size};
  if (!descriptor_write(trace->file, data, size))
    trace->is_full = true;
  trace->size += size;
  return stored;
}

Buffer trace_load(const Trace *trace, Stored stored) {
  Buffer text = {0};
  vec_reserve(&text, (size_t)stored.size + 1);
  REQUIRE(pread(trace->file, text.items, stored.size, (off_t)stored.offset) == stored.size);
  buffer_truncate(&text, stored.size);
  return text;
}

static bool open_file(Trace *trace, Subject *subject) {
  char *path = format_string("%s/widen-XXXXXX", temporary_folder());
  trace->file = mkostemp(path, O_CLOEXEC);
  bool opened = trace->file >= 0 ? unlink(path) == 0 : fail(&subject->error, "cannot create %s", path);
  free(path);
  return opened;
}

void trace_free(Trace *trace) {
  if (trace->file > 0)
    close(trace->file);
  vec_free(&trace->steps);
  subject_output_free(&trace->breakdown);
  pool_free(&trace->names);
  *trace = (Trace){0};
}

typedef struct {
  Subject *subject;
  const Buffer *input;
  StringList words;
  void (*call)(const char *const *words);
  const char *start; // the input as LLVM prints it, unless the run begins with a dump of that
} Stage;

// What the stage writes goes to `output`, which stays empty if it breaks down.
static bool run_stage(Trace *trace, const Stage *stage, Buffer *output) {
  Recorder recorder = {.trace = trace, .events_left = EVENTS_FOR_ANY_INPUT + (uint64_t)stage->input->count};
  if (stage->start)
    recorder.snapshot.module = dump_index(copy_string(stage->start));
  Command command = {.call = stage->call, .follow = recorder_follow, .state = &recorder};
  ProcessEnd end = tool_run_command(stage->subject, &stage->words, stage->input, &command);
  recorder_finish(&recorder, &command.errors);
  ToolRun run = {.end = TOOL_RAN};
  if (end == PROCESS_SUCCEEDED) {
    buffer_append(output, command.output.items, command.output.count);
  } else {
    run = tool_breakdown(stage->subject, end, recorder.said);
    recorder.said = (Buffer){0};
  }
  bool broke_down = run.end == TOOL_BROKE_DOWN && recorder.event.pass;
  if (broke_down) {
    recorder_add_breakdown(&recorder, stage->input);
    trace->breakdown = breakdown_output(&run);
  } else if (run.end == TOOL_BROKE_DOWN) {
    const char *said = buffer_string(&run.errors);
    error_format(&stage->subject->error, "%s breaks down before its first pass: %.*s", tool_name(stage->subject),
                 (int)strcspn(said, "\n"), said);
  }
  tool_run_free(&run);
  command_free(&command);
  recorder_free(&recorder);
  return (run.end == TOOL_RAN || broke_down) &&
         (!trace->is_full || fail(&stage->subject->error, "there is no room for the steps in %s", temporary_folder()));
}

// The words are the pipeline, the level of code generation, and then opt's options.
static void call_linked(const char *const *words) {
  Buffer text = {0};
  StringList arguments = {0};
  Error error = {0};
  for (const char *const *word = words + 2; *word; word++)
    vec_push(&arguments, copy_string(*word));
  if (file_read("-", &text, &error) &&
      llvm_trace_passes(&text, words[0], &arguments, (int)strtol(words[1], NULL, 10), &error))
    return;
  fprintf(stderr, "%s\n", error.message);
  _exit(1);
}

static bool has_triple(const Buffer *module) { return strstr(buffer_string(module), "target triple") != NULL; }

static bool record_linked(Trace *trace, Subject *subject, const Buffer *module, int codegen_level) {
  Stage stage = {subject, module, .call = call_linked};
  Buffer ignored = {0};
  vec_push(&stage.words, optimizer_pipeline(subject));
  vec_push(&stage.words, format_string("%d", codegen_level));
  tool_add_machine_arguments(&stage.words, subject, has_triple(module));
  bool ran = linked_accepts_arguments(subject) && run_stage(trace, &stage, &ignored);
  string_list_free(&stage.words);
  vec_free(&ignored);
  return ran;
}

static void add_dump_options(StringList *words, const Trace *trace, const char *log_option) {
  vec_push(words, copy_string(log_option));
  vec_push(words, copy_string("-print-after-all"));
  vec_push(words, copy_string("-print-module-scope"));
  if (trace->function && !strpbrk(trace->function, ",\""))
    vec_push(words, format_string("-filter-print-funcs=%s", trace->function + (*trace->function == '@')));
}

// llc dumps nothing before its first pass, so that one's changes count as none.
static bool record_llc(Trace *trace, Subject *subject, const StringList *command, const Buffer *module) {
  Stage stage = {.subject = subject, .input = module};
  Buffer ignored = {0};
  VEC_EACH (word, command)
    vec_push(&stage.words, copy_string(*word));
  add_dump_options(&stage.words, trace, LEGACY_LOG_OPTION);
  vec_push(&stage.words, copy_string(STOP_BEFORE_SELECTION));
  bool ran = run_stage(trace, &stage, &ignored);
  string_list_free(&stage.words);
  vec_free(&ignored);
  return ran;
}

bool trace_record_llc(Trace *trace, Subject *subject, const StringList *command, const Buffer *module) {
  return open_file(trace, subject) && record_llc(trace, subject, command, module);
}

// llc-19 for opt-19, and build/bin/llc for build/bin/opt.
static char *llc_beside(const char *opt) {
  const char *name = strstr(path_basename(opt), "opt");
  return name ? format_string("%.*sllc%s", (int)(name - opt), opt, name + strlen("opt"))
              : format_string("%.*sllc", (int)(path_basename(opt) - opt), opt);
}

static bool record_codegen(Trace *trace, Subject *subject, const Buffer *module, const Buffer *optimized, int level) {
  StringList words = {0}, options = {0};
  opt_add_program(&words, subject, module);
  free(words.items[0]);
  words.items[0] = llc_beside(subject->options.program);
  vec_push(&words, format_string("-O%d", level));
  tool_add_machine_arguments(&options, subject, has_triple(module));
  VEC_EACH (option, &options) // a plugin's passes are opt's
    if (!starts_with(*option + strspn(*option, "-"), "load-pass-plugin"))
      vec_push(&words, copy_string(*option));
  bool ran =
      (program_exists(words.items[0]) ||
       fail(&subject->error, "the code generator's passes need %s, which is missing; --no-codegen leaves them out",
            words.items[0])) &&
      record_llc(trace, subject, &words, optimized);
  string_list_free(&words);
  string_list_free(&options);
  return ran;
}

// What opt makes of the module with no pass, since it dumps nothing before the first.
static ToolRun print_input(Subject *subject, const Buffer *module) {
  StringList words = {0};
  opt_add_program(&words, subject, module);
  tool_add_machine_arguments(&words, subject, has_triple(module));
  vec_push(&words, copy_string("-S"));
  ToolRun run = tool_run(subject, &words, module);
  string_list_free(&words);
  return run;
}

static bool record_opt(Trace *trace, Subject *subject, const Buffer *module, int codegen_level) {
  ToolRun start = print_input(subject, module);
  Stage stage = {subject, module, .start = buffer_string(&start.output)};
  Buffer optimized = {0};
  opt_add_program(&stage.words, subject, module);
  optimizer_add_options(&stage.words, subject, has_triple(module));
  free(vec_pop(&stage.words)); // -S, since a filter on the dumps would leave functions out of that text too
  add_dump_options(&stage.words, trace, "-debug-pass-manager");
  bool ran = start.end != TOOL_REFUSED && run_stage(trace, &stage, &optimized) &&
             (!optimized.count || codegen_level == NO_CODEGEN ||
              record_codegen(trace, subject, module, &optimized, codegen_level));
  string_list_free(&stage.words);
  vec_free(&optimized);
  tool_run_free(&start);
  return ran;
}

bool trace_record(Trace *trace, Subject *subject, const Buffer *module, int codegen_level) {
  return open_file(trace, subject) &&
         (subject->options.kind->is_program ? record_opt : record_linked)(trace, subject, module, codegen_level);
}

bool trace_record_module(Trace *trace, Subject *subject, const Module *module) {
  Buffer input = optimizer_input(subject, module->functions.items, module->functions.count, true);
  bool recorded = trace_record(trace, subject, &input, NO_CODEGEN);
  vec_free(&input);
  return recorded;
}
