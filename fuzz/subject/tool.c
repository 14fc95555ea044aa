// Running one of LLVM's programs.
#include "fuzz/subject/tool.h"

enum {
  OLDEST_LLVM = 13,
  OPAQUE_POINTERS_SINCE = 15,
  BASE_OUTPUT_LIMIT = 16 << 20,
  OUTPUT_PER_INPUT_BYTE = 50,
  SMALL_INPUT_BYTES = 400000,
  FIRST_START_SLOWDOWN = 3, // its libraries may not be in memory yet
};

const char *tool_name(const Subject *subject) {
  return subject->options.program ? subject->options.program : "the linked LLVM";
}

static bool misbehaved(Subject *subject, ProcessEnd end) {
  const char *program = tool_name(subject);
  if (end == PROCESS_MISSING)
    return fail(&subject->error, "%s: no such program", program);
  if (end == PROCESS_FLOODED)
    return fail(&subject->error, "%s floods its output, and was stopped", program);
  return fail(&subject->error, "%s does not answer --version, and was stopped", program);
}

bool tool_identify(Subject *subject, const char *overview) {
  const char *program = subject->options.program;
  Command command = {.arguments = (const char *[]){program, "--version", NULL},
                     .seconds = (double)FIRST_START_SLOWDOWN * subject->options.seconds,
                     .output_limit = BASE_OUTPUT_LIMIT};
  ProcessEnd end = command_run(&command);
  const char *text = buffer_string(&command.output), *version = strstr(text, "LLVM version ");
  if (version) {
    subject->version = (unsigned)strtoul(version + strlen("LLVM version "), NULL, 10);
    subject->version_line = format_string("%.*s", (int)strcspn(version, "\n"), version);
    command.arguments = (const char *[]){program, "--help", NULL};
    end = command_run(&command);
  }
  bool is_right_tool = version && strstr(buffer_string(&command.output), overview);
  command_free(&command);
  if (end >= PROCESS_TIMED_OUT)
    return misbehaved(subject, end);
  if (!is_right_tool)
    return fail(&subject->error, "%s is not LLVM's %s", program, subject->options.kind->tool);
  return subject->version >= OLDEST_LLVM ||
         fail(&subject->error, "%s is LLVM %u; the oldest that widen can drive is %d", program, subject->version,
              OLDEST_LLVM);
}

void tool_add_machine_arguments(StringList *words, const Subject *subject, bool has_triple) {
  bool names_triple = false;
  VEC_EACH (argument, &subject->options.arguments)
    names_triple |= strstr(*argument, "-mtriple") != NULL;
  if (!names_triple && !has_triple && !subject->options.adds_no_triple)
    vec_push(words, format_string("-mtriple=%s", target_default()->triple));
  VEC_EACH (argument, &subject->options.arguments)
    vec_push(words, copy_string(*argument));
}

void tool_add_program(StringList *words, const Subject *subject) {
  const SubjectOptions *options = &subject->options;
  vec_push(words, options->program ? copy_string(options->program)
                                   : format_string("%s-%u", options->kind->tool, subject->version));
  if (subject->version < OPAQUE_POINTERS_SINCE)
    vec_push(words, copy_string(subject->version == OLDEST_LLVM ? "-force-opaque-pointers" : "-opaque-pointers"));
}

void tool_print_words(Buffer *out, StringList *words) {
  VEC_EACH (word, words)
    buffer_add_word(out, *word);
  string_list_free(words);
}

double tool_seconds(const Subject *subject, const Buffer *input) {
  return subject->options.seconds * (1 + (double)input->count / (double)SMALL_INPUT_BYTES);
}

// The line in which LLVM says that it goes on without the CPU that was asked for, or NULL.
static const char *unknown_processor(const char *errors) {
  const char *line = strstr(errors, "is not a recognized processor");
  while (line && line > errors && line[-1] != '\n')
    line--;
  return line;
}

void tool_note_warnings(Subject *subject, const Buffer *errors) {
  const char *line = unknown_processor(buffer_string(errors));
  if (!line)
    return;
  free(subject->warning);
  subject->warning = format_string("%.*s", (int)strcspn(line, "\n"), line);
}

ToolRun tool_breakdown(Subject *subject, ProcessEnd end, Buffer errors) {
  ToolRun run = {.end = TOOL_BROKE_DOWN,
                 .reason = end == PROCESS_TIMED_OUT ? REASON_HANG : REASON_CRASH,
                 .errors = errors,
                 .out_of_memory = end == PROCESS_OUT_OF_MEMORY};
  const char *said = buffer_string(&errors), *processor = unknown_processor(said), *fatal = strstr(said, "LLVM ERROR");
  if (end == PROCESS_TIMED_OUT || run.out_of_memory)
    return run;
  if (strstr(said, "Broken module found") || strstr(said, "Broken function found")) {
    run.reason = REASON_INVALID_IR;
  } else if (end > PROCESS_TIMED_OUT) {
    run.end = TOOL_REFUSED;
    misbehaved(subject, end);
  } else if (fatal && processor &&
             (strstr(fatal, "64-bit code requested") || strstr(fatal, " target requires an RV"))) {
    // The CPU that LLVM takes in its place lacks the triple's mode.
    run.end = TOOL_REFUSED;
    error_format(&subject->error, "%s does not know the CPU: %.*s", tool_name(subject), (int)strcspn(processor, "\n"),
                 processor);
  } else if (end == PROCESS_FAILED && !fatal) {
    run.end = TOOL_REFUSED;
    error_format(&subject->error, "%s does not accept the input or an option: %.*s", tool_name(subject),
                 (int)strcspn(said, "\n"), said);
  }
  return run;
}

ProcessEnd tool_run_command(const Subject *subject, const StringList *words, const Buffer *input, Command *command) {
  // A symbolizer takes seconds, and the names that the dynamic linker knows are enough.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
  const char **arguments = NEW(const char *, words->count + 1);
  for (uint32_t i = 0; i < words->count; i++)
    arguments[i] = words->items[i];
  command->arguments = arguments;
  command->input = input;
  command->seconds = tool_seconds(subject, input);
  command->output_limit = BASE_OUTPUT_LIMIT + OUTPUT_PER_INPUT_BYTE * (size_t)input->count;
  command->megabytes = subject->options.megabytes;
  command->abort_first = true;
  ProcessEnd end = command_run(command);
  command->arguments = NULL;
  free((void *)arguments);
  return end;
}

ToolRun tool_run(Subject *subject, const StringList *words, const Buffer *input) {
  Command command = {0};
  ProcessEnd end = tool_run_command(subject, words, input, &command);
  tool_note_warnings(subject, &command.errors);
  if (end == PROCESS_SUCCEEDED)
    return (ToolRun){.end = TOOL_RAN, .output = command.output, .errors = command.errors};
  vec_free(&command.output);
  return tool_breakdown(subject, end, command.errors);
}

bool tool_take_output(ToolRun *run, Buffer *output) {
  if (run->end == TOOL_RAN) {
    *output = run->output;
    run->output = (Buffer){0};
  }
  tool_run_free(run);
  return run->end == TOOL_RAN;
}

void tool_run_free(ToolRun *run) {
  vec_free(&run->output);
  vec_free(&run->errors);
}
