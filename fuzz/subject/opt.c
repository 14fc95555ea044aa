// Any build of opt as a subject. It gets the user's own file if it reads that, and otherwise what widen prints.
#include "fuzz/subject/tool.h"

#include "engine/ir/token.h"
#include "engine/llvm/outline.h"
#include "engine/llvm/tidy.h"
#include "engine/support/map.h"
#include "fuzz/subject/inventory.h"

static bool open_opt(Subject *subject) { return tool_identify(subject, "modular optimizer"); }

static uint64_t name_hash(const char *spelled) {
  char *plain =
      *spelled == '"' ? token_unquote(spelled) : format_string("%.*s", (int)(token_end(spelled) - spelled), spelled);
  uint64_t hash = hash_bytes(plain, strlen(plain));
  free(plain);
  return hash;
}

// The file, with every other function only declared.
static Buffer excerpt(const Buffer *source, Function *const *functions, uint32_t count) {
  Map wanted = {0};
  Buffer text = {0};
  Outline outline = outline_of(source->items);
  for (uint32_t i = 0; i < count; i++)
    map_add(&wanted, name_hash(ir_text(functions[i], functions[i]->name)));
  VEC_EACH (entity, &outline)
    if (entity->body && !map_get(&wanted, name_hash(entity->name + 1)))
      entity->fate = ENTITY_DECLARED;
  outline_print(&text, &outline);
  vec_free(&outline);
  map_free(&wanted);
  return text;
}

static bool has_opaque_pointers(const Buffer *input) {
  if (is_bitcode(input))
    return false;
  for (const char *at = input->items; *at; at = *at == ';' ? at + strcspn(at, "\n") : token_end(at))
    if (starts_with(at, "ptr") && token_end(at) == at + strlen("ptr") && *token_end(at) != ':')
      return true;
  return false;
}

void opt_add_program(StringList *words, const Subject *subject, const Buffer *input) {
  if (input->count && has_opaque_pointers(input))
    tool_add_program(words, subject);
  else
    vec_push(words, copy_string(subject->options.program));
}

bool opt_cannot_read(Subject *subject, const Buffer *input) {
  StringList words = {0};
  opt_add_program(&words, subject, input);
  vec_push(&words, copy_string("-disable-output"));
  Error error = subject->error;
  ToolRun run = tool_run(subject, &words, input);
  subject->error = error;
  string_list_free(&words);
  tool_run_free(&run);
  return run.end == TOOL_REFUSED || run.reason == REASON_INVALID_IR;
}

static ToolRun run_on(Subject *subject, const Buffer *input, bool has_triple) {
  StringList words = {0};
  opt_add_program(&words, subject, input);
  optimizer_add_options(&words, subject, has_triple);
  ToolRun run = tool_run(subject, &words, input);
  const char *errors = buffer_string(&run.errors);
  bool names_line = run.end == TOOL_REFUSED && strstr(errors, "<stdin>:") && strstr(errors, ": error: ");
  if (names_line || ((run.end == TOOL_REFUSED || run.reason == REASON_INVALID_IR) && opt_cannot_read(subject, input))) {
    run.end = TOOL_CANNOT_READ;
    error_format(&subject->error, "%s does not accept the input: %.*s", subject->options.program,
                 (int)strcspn(errors, "\n"), errors);
  }
  string_list_free(&words);
  return run;
}

static ToolRun run_batch(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                         SubjectOutput *outputs) {
  bool has_triple = functions[0]->module->triple != 0;
  Buffer altered = {0}; // the input, unless that is the file as it is
  ToolRun run = {.end = TOOL_CANNOT_READ};
  if (subject->source && subject->source_state != SOURCE_REFUSED) {
    if (!whole)
      altered = excerpt(subject->source, functions, count);
    else if (subject->source_state == SOURCE_DISASSEMBLED)
      buffer_add(&altered, subject->source->items);
    run = run_on(subject, altered.count ? &altered : subject->source, has_triple);
    if (run.end == TOOL_CANNOT_READ)
      subject->source_state = SOURCE_REFUSED;
  }
  if (run.end == TOOL_CANNOT_READ) {
    tool_run_free(&run);
    vec_free(&altered);
    altered = optimizer_input(subject, functions, count, whole);
    run = run_on(subject, &altered, has_triple);
  }
  optimizer_read_outputs(subject, &run, functions, count, outputs);
  if (run.end == TOOL_RAN && altered.count && subject->source)
    optimizer_read_inputs(subject, &altered, functions, count, outputs);
  vec_free(&altered);
  return run;
}

// Bitcode is turned into text by the subject itself, since the linked LLVM's reader upgrades even its data layout.
static ToolRun disassemble(Subject *subject) {
  StringList words = {0};
  vec_push(&words, copy_string(subject->options.program));
  vec_push(&words, copy_string("-S"));
  ToolRun run = tool_run(subject, &words, subject->source);
  string_list_free(&words);
  return run;
}

static bool transform(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                      SubjectOutput *outputs) {
  const Buffer *source = subject->source;
  ToolRun text = {0};
  pipeline_prepare(subject, functions, count, whole);
  subject->source_state = SOURCE_AS_IT_IS;
  if (source && is_bitcode(source)) {
    text = disassemble(subject);
    subject->source = &text.output;
    subject->source_state = text.output.count ? SOURCE_DISASSEMBLED : SOURCE_REFUSED;
  }
  bool ran = transform_by_bisection(subject, run_batch, functions, count, whole, outputs);
  subject->source = source;
  tool_run_free(&text);
  return ran;
}

static bool run_text(Subject *subject, const char *text, Buffer *output) {
  StringList words = {0};
  Buffer input = {0};
  text_for_version(&input, text, subject->version);
  tool_add_program(&words, subject);
  optimizer_add_options(&words, subject, strstr(text, "target triple") != NULL);
  ToolRun run = tool_run(subject, &words, &input);
  string_list_free(&words);
  vec_free(&input);
  return tool_take_output(&run, output);
}

static bool is_refusal(const ToolRun *run) { return run->end == TOOL_REFUSED || run->end == TOOL_CANNOT_READ; }

static Likeness compare_with_baseline(Subject *subject, const Buffer *source) {
  bool has_triple = strstr(buffer_string(source), "target triple") != NULL;
  ToolRun run = run_on(subject, source, has_triple), old = run_on(subject->baseline, source, has_triple);
  Likeness likeness = is_refusal(&run) && is_refusal(&old) ? LIKENESS_BOTH_REFUSE : LIKENESS_NONE;
  if (run.end == TOOL_RAN && old.end == TOOL_RAN && run.output.count &&
      strcmp(run.output.items, buffer_string(&old.output)) == 0)
    likeness = LIKENESS_SAME_OUTPUT;
  tool_run_free(&run);
  tool_run_free(&old);
  return likeness;
}

static void describe(Buffer *out, const Subject *subject) {
  buffer_printf(out, "%s of %s (%s)", subject->options.pass, subject->options.program, subject->version_line);
}

const SubjectKind opt_subject = {
    .option = "--opt",
    .tool = "opt",
    .baseline = &opt_subject,
    .batch_size = 200,
    .is_program = true,
    .runs_pass = true,
    .open = open_opt,
    .close = pipeline_forget,
    .compare_with_baseline = compare_with_baseline,
    .data_layout = program_data_layout,
    .describe = describe,
    .run_text = run_text,
    .transform = transform,
    .judge = pipeline_judge,
    .explain = optimizer_explain,
    .print_command = optimizer_print_command,
};
