// widen run
#include "cli/batch.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"
#include "fuzz/subject/arguments.h"

enum { DEFAULT_STEPS = 1000000 };

static void print_trace(Buffer *out, Run *run) {
  VEC_EACH (step, &run->trace) {
    ir_display_instruction(out, run->f, step->instruction);
    buffer_add(out, "  ; ");
    print_concrete(out, run, step->result);
    buffer_add_char(out, '\n');
  }
}

static void print_end(Buffer *out, Run *run) {
  if (run->end == RUN_RETURNED) {
    if (type_scalars(run->result.type))
      print_concrete(out, run, run->result);
    else
      buffer_add(out, "void");
    return;
  }
  const char *end = "unsupported";
  if (run->end == RUN_UNDEFINED)
    end = "undefined behaviour (UB)";
  else if (run->end == RUN_UNFINISHED)
    end = "not finished";
  buffer_printf(out, "%s: %s", end, run->problem);
  if (!run->at)
    return;
  buffer_add(out, ", at `");
  ir_display_instruction(out, run->f, run->at);
  buffer_add_char(out, '`');
}

static void print_memory(Buffer *out, Run *run) {
  enum { MAX_SHOWN_BYTES = 256 };
  for (uint32_t i = 0; i < run->objects.count; i++) {
    ObjectUse use = run->objects.items[i];
    if (!use.written || use.object >= OBJECT_FIRST_LOCAL || !use.size)
      continue;
    print_object(out, run, use.object);
    buffer_add(out, " holds");
    for (uint64_t offset = 0; offset < MIN(use.size, MAX_SHOWN_BYTES); offset++) {
      Byte byte = run_byte(run, use.object, use.base + offset, run->writes.count, run->events.count);
      if (byte.poison || byte.undef.recipe)
        buffer_add(out, byte.poison ? " poison" : " undef");
      else
        buffer_printf(out, " %02x", byte.bits);
    }
    buffer_add(out, use.size > MAX_SHOWN_BYTES ? " ...\n" : "\n");
  }
}

static ExitStatus report_run(const Options *options, Run *run) {
  Buffer out = {0}, result = {0};
  bool approximated = (run->taint | run->result.taint) & TAINT_APPROXIMATE;
  print_end(&result, run);
  if (options->json) {
    static const char *const ends[] = {[RUN_RETURNED] = "returned",
                                       [RUN_STOPPED] = "stopped",
                                       [RUN_UNDEFINED] = "ub",
                                       [RUN_UNFINISHED] = "unfinished",
                                       [RUN_UNSUPPORTED] = "unsupported"};
    char *name = token_unquote(ir_text(run->f, run->f->name));
    json_add_line(&out, json_pack("{sososssoso}", "file", json_text(options->operands.items[0]), "function",
                                  json_text(name), "end", ends[run->end], "result", json_text(result.items),
                                  "not_modelled", json_text(approximated ? run->approximation.what : NULL)));
    free(name);
  } else {
    if (options->trace)
      print_trace(&out, run);
    buffer_printf(&out, "%s\n", result.items);
    if (run->end == RUN_RETURNED)
      print_memory(&out, run);
    if (approximated)
      buffer_printf(&out, "this rests on %s\n", run->approximation.what);
    else if ((run->taint | run->result.taint) & TAINT_CHOICE)
      buffer_add(&out, "undef and frozen poison were taken as 0\n");
  }
  emit(&out);
  vec_free(&result);
  return approximated || run->end > RUN_UNDEFINED ? EXIT_UNDECIDED : EXIT_PROVED;
}

static ExitStatus interpret(const Options *options, const Function *f) {
  PairContext context;
  Model model = {0};
  Run run = {0};
  Error error = {0};
  bool ready = context_build(&context, f, f, &error);
  context_match_locals(&context);
  model_begin(&model, &context, (Oracle){0});
  ready = ready && bind_arguments(&model, f, options->operands.items + 1, options->operands.count - 1, &error);
  if (ready)
    run_function(&run, &model, SOURCE, options->steps ? options->steps : DEFAULT_STEPS);
  ExitStatus status = ready ? report_run(options, &run) : complain(NULL, &error);
  run_free(&run);
  model_free(&model);
  context_free(&context);
  return status;
}

ExitStatus command_run_function(Options *options) {
  if (!options->operands.count)
    return complain_of("run takes a file and the function's arguments");
  const char *file = options->operands.items[0];
  Reader reader = options_reader(options);
  Pool pool = {0};
  Error error = {0};
  Module *module = reader_read_file(&reader, &pool, file, &error);
  const Function *chosen = NULL;
  if (module) {
    VEC_EACH (f, &module->functions)
      if (function_is_wanted(options, *f) && (options->function || module->functions.count == 1))
        chosen = *f;
    if (options->function)
      error_format(&error, "no function named %s is defined", options->function);
    else
      error_format(&error, "it defines %u functions; name one with --fn", module->functions.count);
  }
  ExitStatus status = chosen ? interpret(options, chosen) : complain(file, &error);
  reader_close(&reader);
  module_free(module);
  pool_free(&pool);
  return status;
}
