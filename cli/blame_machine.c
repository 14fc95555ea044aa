// widen blame --llc --mir: the steps that follow the optimizer's.
#include "cli/blame.h"

#include "engine/llvm/passes.h"
#include "fuzz/subject/input.h"
#include "fuzz/subject/mir.h"

static bool check_ir_passes(Blaming *b, const Module *module, const Buffer *text, Error *error) {
  StringList command = mir_llc_command(&b->machine, module);
  bool recorded =
      trace_record_llc(&b->trace, &b->subject, &command, text) || fail(error, "%s", b->subject.error.message);
  if (recorded)
    blame_check_steps(b);
  string_list_free(&command);
  return recorded;
}

// Each function is one step.
static bool check_machine_ir(Blaming *b, const Module *module, Error *error) {
  Text pass = pool_string(&b->trace.names, mir_stage_name(b->machine.options.mir));
  VEC_EACH (f, &module->functions) {
    if (!function_is_named(*f, b->batch.options->function))
      continue;
    vec_push(&b->compiled, *f);
    vec_push(&b->trace.steps,
             (Step){.pass = pass, .title = pass, .function = pool_string(&b->trace.names, ir_text(*f, (*f)->name))});
  }
  bool ran = subject_transform(&b->machine, b->compiled.items, b->compiled.count, false) ||
             fail(error, "%s", b->machine.error.message);
  if (ran)
    blame_check_steps(b);
  vec_free(&b->compiled);
  return ran;
}

static void begin_trace(Blaming *b) {
  Trace next = {.function = b->trace.function, .seen = b->trace.seen, .tick = b->trace.tick};
  b->batch.repeats += b->trace.repeats;
  trace_free(&b->trace);
  b->trace = next;
}

bool blame_machine(Blaming *b, const Buffer *input, int level, Error *error) {
  Buffer text = {0};
  Pool pool = {0};
  Reader reader = {.target = subject_target(&b->machine)};
  StringList arguments = {0};
  char *level_option = format_string("-O%d", level);
  vec_push(&arguments, level_option);
  VEC_EACH (argument, &b->subject.options.arguments) // a plugin's passes are the optimizer's
    if (!starts_with(*argument + strspn(*argument, "-"), PLUGIN_OPTION))
      vec_push(&arguments, *argument);
  Module *module = NULL;
  if (b->subject.options.kind->run_text(&b->subject, buffer_string(input), &text))
    module = read_with_arguments(&b->machine, &arguments, &reader, &pool, &text, error);
  else
    error_format(error, "the optimizer does not get to the end, so there is nothing for llc to compile");
  begin_trace(b);
  bool ran = module && (b->batch.options->no_codegen || check_ir_passes(b, module, &text, error));
  begin_trace(b);
  ran = ran && check_machine_ir(b, module, error);
  subject_transform(&b->machine, NULL, 0, false); // its outputs must not outlive the pool
  module_free(module);
  reader_close(&reader);
  pool_free(&pool);
  free(level_option);
  vec_free(&arguments);
  vec_free(&text);
  return ran;
}
