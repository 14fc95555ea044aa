// Running opt, llc and the linked LLVM.
#include "fuzz/subject/subject.h"

#include "engine/llvm/passes.h"

enum { OLDEST_LLVM = 13, BASE_OUTPUT_LIMIT = 16 << 20, SMALL_INPUT_BYTES = 400000 };

static bool misbehaved(Subject *subject, ProcessEnd end) {
  const char *program = subject->options.program;
  if (end == PROCESS_MISSING)
    return fail(&subject->error, "%s: no such program", program);
  if (end == PROCESS_FLOODED)
    return fail(&subject->error, "%s floods its output, and was stopped", program);
  return fail(&subject->error, "%s does not answer --version, and was stopped", program);
}

bool tool_identify(Subject *subject) {
  const char *program = subject->options.program;
  bool is_llc = subject->options.kind == SUBJECT_LLC;
  Command command = {.arguments = (const char *[]){program, "--version", NULL},
                     .seconds = 3 * subject->options.seconds,
                     .output_limit = BASE_OUTPUT_LIMIT};
  ProcessEnd end = command_run(&command);
  const char *text = buffer_string(&command.output), *version = strstr(text, "LLVM version ");
  if (version) {
    subject->version = (unsigned)strtoul(version + strlen("LLVM version "), NULL, 10);
    subject->version_line = format_string("%.*s", (int)strcspn(version, "\n"), version);
    command.arguments = (const char *[]){program, "--help", NULL};
    end = command_run(&command);
  }
  bool is_right_tool =
      version && strstr(buffer_string(&command.output), is_llc ? "llvm system compiler" : "modular optimizer");
  command_free(&command);
  if (end >= PROCESS_TIMED_OUT)
    return misbehaved(subject, end);
  if (!is_right_tool)
    return fail(&subject->error, "%s is not LLVM's %s", program, is_llc ? "llc" : "opt");
  return subject->version >= OLDEST_LLVM ||
         fail(&subject->error, "%s is LLVM %u; the oldest that widen can drive is %d", program, subject->version,
              OLDEST_LLVM);
}

static char *pipeline_of(const Subject *subject) {
  const char *pass = subject->options.pass;
  return copy_string(strcmp(pass, "codegenprepare") == 0 ? "require<profile-summary>,function(codegenprepare)" : pass);
}

static char *pass_option(const Subject *subject) {
  const char *pass = subject->options.pass;
  if (strcmp(pass, "codegenprepare") == 0 && subject->version < 18)
    return copy_string("-codegenprepare");
  if (strcmp(pass, "typepromotion") == 0 && subject->version < 16)
    return copy_string("-type-promotion");
  char *pipeline = pipeline_of(subject), *option = format_string("-passes=%s", pipeline);
  free(pipeline);
  return option;
}

static void add_machine_arguments(StringList *words, const Subject *subject, const Module *module) {
  bool names_triple = false;
  VEC_EACH (argument, &subject->options.arguments)
    names_triple |= strstr(*argument, "-mtriple") != NULL;
  if (!names_triple && !module->triple)
    vec_push(words, format_string("-mtriple=%s", target_default()->triple));
  VEC_EACH (argument, &subject->options.arguments)
    vec_push(words, copy_string(*argument));
}

void tool_arguments(StringList *words, const Subject *subject, const Module *module) {
  vec_push(words, subject->options.program ? copy_string(subject->options.program)
                                           : format_string("opt-%u", subject->version));
  if (subject->version <= 14)
    vec_push(words, copy_string(subject->version == 13 ? "-force-opaque-pointers" : "-opaque-pointers"));
  if (subject->options.kind != SUBJECT_LLC)
    vec_push(words, pass_option(subject));
  add_machine_arguments(words, subject, module);
  if (subject->options.kind != SUBJECT_LLC)
    vec_push(words, copy_string("-S"));
}

static double seconds_for(const Subject *subject, const Buffer *input) {
  return subject->options.seconds * (1 + (double)input->count / (double)SMALL_INPUT_BYTES);
}

static bool says_broken(const char *errors) {
  return strstr(errors, "Broken module found") || strstr(errors, "Broken function found");
}

ToolRun tool_run(Subject *subject, const StringList *words, const Buffer *input) {
  // A symbolizer takes seconds, and the names that the dynamic linker knows are enough.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
  const char **arguments = NEW(const char *, words->count + 1);
  for (uint32_t i = 0; i < words->count; i++)
    arguments[i] = words->items[i];
  Command command = {.arguments = arguments,
                     .input = input,
                     .seconds = seconds_for(subject, input),
                     .output_limit = BASE_OUTPUT_LIMIT + 50 * (size_t)input->count,
                     .abort_first = true};
  ProcessEnd end = command_run(&command);
  free((void *)arguments);
  ToolRun run = {end == PROCESS_SUCCEEDED ? TOOL_RAN : TOOL_BROKE_DOWN, REASON_CRASH, command.output, command.errors};
  const char *errors = buffer_string(&run.errors);
  if (end == PROCESS_TIMED_OUT) {
    run.reason = REASON_HANG;
  } else if (end != PROCESS_SUCCEEDED && says_broken(errors)) {
    run.reason = REASON_INVALID_IR;
  } else if (end == PROCESS_FAILED && !strstr(errors, "LLVM ERROR")) {
    run.end = TOOL_REFUSED;
    error_format(&subject->error, "%s does not accept the input or an option: %.*s", words->items[0],
                 (int)strcspn(errors, "\n"), errors);
  } else if (end > PROCESS_TIMED_OUT) {
    run.end = TOOL_REFUSED;
    misbehaved(subject, end);
  }
  return run;
}

// The request is the module; the reply is a PassesEnd in one byte, then the output.
static void serve_passes(void *state, const Buffer *request, Buffer *reply) {
  Subject *subject = state;
  StringList arguments = {0};
  char *pipeline = pipeline_of(subject);
  if (subject->worker_is_fresh)
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
  add_machine_arguments(&arguments, subject, &(Module){.triple = strstr(request->items, "target triple") != NULL});
  buffer_add_char(reply, 0);
  PassesEnd end = llvm_run_passes(reply, request->items, pipeline, &arguments, subject->worker_is_fresh);
  reply->items[0] = (char)end;
  subject->worker_is_fresh = false;
  string_list_free(&arguments);
  free(pipeline);
}

static bool linked_accepts(Subject *subject, const char *argument) {
  VEC_EACH (accepted, &subject->accepted)
    if (strcmp(*accepted, argument) == 0)
      return true;
  if (!llvm_accepts_option(argument, &subject->error))
    return false;
  vec_push(&subject->accepted, copy_string(argument));
  return true;
}

static ToolRun run_linked(Subject *subject, const Buffer *input) {
  VEC_EACH (argument, &subject->options.arguments)
    if (!linked_accepts(subject, *argument))
      return (ToolRun){.end = TOOL_REFUSED};
  Buffer reply = {0};
  subject->worker.serve = serve_passes;
  subject->worker.state = subject;
  subject->worker_is_fresh = true; // as a new worker inherits it
  ProcessEnd end = server_ask(&subject->worker, input, &reply, seconds_for(subject, input));
  ToolRun run = {TOOL_BROKE_DOWN,
                 end == PROCESS_TIMED_OUT             ? REASON_HANG
                 : says_broken(buffer_string(&reply)) ? REASON_INVALID_IR
                                                      : REASON_CRASH,
                 {0},
                 {0}};
  if (end != PROCESS_SUCCEEDED) {
    run.errors = reply;
    return run;
  }
  PassesEnd passes_end = (PassesEnd)reply.items[0];
  buffer_append(passes_end == PASSES_RAN ? &run.output : &run.errors, reply.items + 1, reply.count - 1);
  run.end = passes_end == PASSES_RAN ? TOOL_RAN : passes_end == PASSES_REFUSED ? TOOL_REFUSED : TOOL_BROKE_DOWN;
  run.reason = REASON_INVALID_IR;
  if (run.end == TOOL_REFUSED)
    error_format(&subject->error, "LLVM does not accept the input or the pass: %s", buffer_string(&run.errors));
  vec_free(&reply);
  return run;
}

ToolRun optimizer_run(Subject *subject, const Module *module, const char *text) {
  Buffer input = {0};
  StringList words = {0};
  text_for_version(&input, text, subject->version);
  tool_arguments(&words, subject, module);
  ToolRun run = subject->options.kind == SUBJECT_LLVM ? run_linked(subject, &input) : tool_run(subject, &words, &input);
  string_list_free(&words);
  vec_free(&input);
  return run;
}

void tool_run_free(ToolRun *run) {
  vec_free(&run->output);
  vec_free(&run->errors);
}

void subject_print_command(Buffer *out, const Subject *subject, const Module *module, const char *file) {
  if (subject->options.kind == SUBJECT_ENGINE) {
    buffer_add(out, "widen check");
    subject_print_options(out, &subject->options);
  } else {
    StringList words = {0};
    tool_arguments(&words, subject, module);
    VEC_EACH (word, &words)
      buffer_add_word(out, *word);
    string_list_free(&words);
  }
  buffer_add_word(out, file);
}
