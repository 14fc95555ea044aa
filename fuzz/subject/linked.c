// The linked LLVM as a subject. It runs in a fork, which may crash or hang.
#include "fuzz/subject/tool.h"

#include "engine/llvm/passes.h"
#include "fuzz/subject/inventory.h"

typedef struct {
  Server worker;
  bool worker_is_fresh;
  StringList accepted; // arguments that LLVM is known to take
} Linked;

// It is a comment to LLVM.
#define ASKS_FOR_UNCHANGED "; widen: list what is unchanged\n"

// The request is the module; the reply is a PassesEnd in one byte, then the output.
static void serve_passes(void *state, const Buffer *request, Buffer *reply) {
  Subject *subject = state;
  Linked *linked = subject->state;
  StringList arguments = {0};
  char *pipeline = optimizer_pipeline(subject);
  if (linked->worker_is_fresh)
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
  tool_add_machine_arguments(&arguments, subject, strstr(request->items, "target triple") != NULL);
  buffer_add_char(reply, 0);
  PassesEnd end = (starts_with(request->items, ASKS_FOR_UNCHANGED) ? llvm_list_unchanged : llvm_run_passes)(
      reply, request->items, pipeline, &arguments, linked->worker_is_fresh);
  reply->items[0] = (char)end;
  linked->worker_is_fresh = false;
  string_list_free(&arguments);
  free(pipeline);
}

static bool open_linked(Subject *subject) {
  Linked *linked = subject->state = NEW(Linked, 1);
  // Only a worker's own copy ever stops being fresh.
  *linked = (Linked){.worker = {.serve = serve_passes, .state = subject, .megabytes = subject->options.megabytes},
                     .worker_is_fresh = true};
  subject->version = llvm_major_version();
  subject->version_line = format_string("LLVM version %u", subject->version);
  return true;
}

// LLVM keeps its options for the life of a process.
static void stop_worker(Subject *subject) {
  Linked *linked = subject->state;
  server_stop(&linked->worker);
}

static void close_linked(Subject *subject) {
  Linked *linked = subject->state;
  server_stop(&linked->worker);
  pipeline_forget(subject);
  string_list_free(&linked->accepted);
  free(linked);
}

static bool accepts(Subject *subject, const char *argument) {
  Linked *linked = subject->state;
  VEC_EACH (accepted, &linked->accepted)
    if (strcmp(*accepted, argument) == 0)
      return true;
  if (!llvm_accepts_option(argument, &subject->options.arguments, &subject->error))
    return false;
  vec_push(&linked->accepted, copy_string(argument));
  return true;
}

bool linked_accepts_arguments(Subject *subject) {
  VEC_EACH (argument, &subject->options.arguments)
    if (!accepts(subject, *argument))
      return false;
  return true;
}

static ToolRun run_passes(Subject *subject, const Buffer *input) {
  Linked *linked = subject->state;
  if (!subject->is_probed && !linked_accepts_arguments(subject))
    return (ToolRun){.end = TOOL_REFUSED};
  Buffer reply = {0};
  ProcessEnd end = PROCESS_SUCCEEDED;
  if (subject->runs_here)
    serve_passes(subject, input, &reply);
  else
    end = server_ask(&linked->worker, input, &reply, tool_seconds(subject, input));
  if (end != PROCESS_SUCCEEDED)
    return tool_breakdown(subject, end, reply);
  PassesEnd passes_end = (PassesEnd)reply.items[0];
  ToolRun run = {.end = TOOL_RAN};
  if (!subject->runs_here)
    server_read_errors(&linked->worker, &run.errors);
  tool_note_warnings(subject, &run.errors);
  buffer_truncate(&run.errors, 0);
  buffer_append(passes_end == PASSES_RAN ? &run.output : &run.errors, reply.items + 1, reply.count - 1);
  vec_free(&reply);
  if (passes_end == PASSES_REFUSED || passes_end == PASSES_CANNOT_READ) {
    run.end = passes_end == PASSES_REFUSED ? TOOL_REFUSED : TOOL_CANNOT_READ;
    error_format(&subject->error, "LLVM does not accept the input or the pass: %s", buffer_string(&run.errors));
  } else if (passes_end != PASSES_RAN) {
    run.end = TOOL_BROKE_DOWN;
    run.reason = REASON_INVALID_IR;
  }
  return run;
}

static ToolRun run_batch(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                         SubjectOutput *outputs) {
  Buffer input = optimizer_input(subject, functions, count, whole);
  ToolRun run = run_passes(subject, &input);
  optimizer_read_outputs(subject, &run, functions, count, outputs);
  vec_free(&input);
  return run;
}

static bool run_text(Subject *subject, const char *text, Buffer *output) {
  Buffer input = {0};
  buffer_add(&input, text);
  ToolRun run = run_passes(subject, &input);
  vec_free(&input);
  return tool_take_output(&run, output);
}

static bool list_unchanged(Subject *subject, const char *text, Buffer *names) {
  char *request = format_string(ASKS_FOR_UNCHANGED "%s", text);
  bool ran = run_text(subject, request, names);
  free(request);
  return ran;
}

static bool transform(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                      SubjectOutput *outputs) {
  pipeline_prepare(subject, functions, count, whole);
  return transform_by_bisection(subject, run_batch, functions, count, whole, outputs);
}

static void describe(Buffer *out, const Subject *subject) {
  buffer_printf(out, "%s of the linked %s", subject->options.pass, subject->version_line);
}

const SubjectKind linked_subject = {
    .option = "--llvm",
    .tool = "opt",
    .baseline = &opt_subject,
    .batch_size = 200,
    .runs_pass = true,
    .open = open_linked,
    .close = close_linked,
    .arguments_changed = stop_worker,
    .data_layout = linked_data_layout,
    .describe = describe,
    .run_text = run_text,
    .list_unchanged = list_unchanged,
    .transform = transform,
    .judge = pipeline_judge,
    .explain = optimizer_explain,
    .print_command = optimizer_print_command,
};
