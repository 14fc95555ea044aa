// widen run
#include "cli/ledger.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"

enum { DEFAULT_STEPS = 1000000, MAX_OBJECT_BYTES = 1 << 24 };

static void answer(Scenario *s, QuestionKind kind, uint32_t index, unsigned bits, Bits value) {
  scenario_set(s, scenario_question(s, kind, index, bits, 0, 0, 0), value);
}

static bool bind_pointer(Scenario *s, uint32_t index, const char *word) {
  bool has_bytes = starts_with(word, "bytes:");
  if (!has_bytes && !starts_with(word, "zeroes:"))
    return strcmp(word, "null") == 0 || strcmp(word, "0") == 0;
  const char *contents = strchr(word, ':') + 1;
  Bits size = strspn(contents, "0123456789abcdefABCDEF") / 2, offset = 0;
  const char *end = has_bytes ? contents + 2 * size : parse_bits(contents, &size);
  if (end && (*end == '+' || *end == '-'))
    end = parse_bits(end + (*end == '+'), &offset);
  if (!end || *end || size > MAX_OBJECT_BYTES)
    return false;
  uint32_t object = scenario_new_object(s, (uint64_t)size);
  Bits base = scenario_ask(s, ASK_OBJECT_BASE, object, 0, 0);
  for (size_t i = 0; has_bytes && i < size; i++)
    scenario_set(s, scenario_question(s, ASK_BYTE_BITS, 0, 0, 0, object, base + i),
                 strtoul((char[]){contents[2 * i], contents[2 * i + 1], 0}, NULL, 16));
  answer(s, ASK_ARGUMENT_BITS, index, s->world->pointer_bits, base + offset);
  answer(s, ASK_ARGUMENT_OBJECT, index, 0, object);
  return true;
}

static bool bind_number(Scenario *s, uint32_t index, unsigned bits, const char *word) {
  Bits value = strcmp(word, "true") == 0;
  const char *end = value || strcmp(word, "false") == 0 ? "" : parse_bits(word, &value);
  answer(s, ASK_ARGUMENT_BITS, index, bits, value);
  return end && !*end && (*word == '-' ? bits_signed_length((SignedBits)value) <= bits : bits_length(value) <= bits);
}

static bool bind_argument(Scenario *s, uint32_t index, Type type, const char *word) {
  bool valid = type.kind != TYPE_FOREIGN, all_poison = strcmp(word, "poison") == 0;
  const char *at = word + strspn(word, "<{ ");
  for (unsigned cell = 0; valid && cell < type_cells(type); cell++) {
    char *part = format_string("%.*s", (int)strcspn(at, ",>} "), at);
    at += strlen(part);
    at += strspn(at, ",>} ");
    if (all_poison || strcmp(part, "poison") == 0)
      answer(s, ASK_ARGUMENT_POISON, index + cell, 0, 1);
    else
      valid = type.kind == TYPE_PTR ? bind_pointer(s, index, part)
                                    : bind_number(s, index + cell, type_cell_bits(type, cell), part);
    free(part);
  }
  return valid && !*at;
}

static bool bind_arguments(Scenario *s, const Function *f, const StringList *operands, Error *error) {
  if (operands->count - 1 != f->arguments.count)
    return fail(error, "@%s takes %u arguments, not %u", ir_text(f, f->name), f->arguments.count, operands->count - 1);
  for (uint32_t i = 0, index = 0; i < f->arguments.count; i++) {
    Type type = ir_type(f, f->arguments.items[i]);
    if (!bind_argument(s, index, type, operands->items[i + 1])) {
      Buffer spelled = {0};
      ir_print_type(&spelled, ir_pool(f), type);
      error_format(error, "argument %u: '%s' is not a value of type %s; see 'widen run --help'", i + 1,
                   operands->items[i + 1], spelled.items);
      vec_free(&spelled);
      return false;
    }
    index += type_cells(type);
  }
  return true;
}

static void print_trace(Buffer *out, Run *run) {
  VEC_EACH (step, &run->trace) {
    ir_display_instruction(out, run->f, step->instruction);
    buffer_add(out, "  ; ");
    print_datum(out, run, step->result);
    buffer_add_char(out, '\n');
  }
}

static void print_end(Buffer *out, Run *run) {
  if (run->end == RUN_RETURNED) {
    if (type_cells(run->result.type))
      print_datum(out, run, run->result);
    else
      buffer_add(out, "void");
    return;
  }
  buffer_printf(out, "%s: %s",
                run->end == RUN_UNDEFINED    ? "undefined behaviour (UB)"
                : run->end == RUN_UNFINISHED ? "not finished"
                                             : "unsupported",
                run->problem);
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
  bool guessed = (run->taint | run->result.taint) & TAINT_GUESS;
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
                                  "not_modelled", json_text(guessed ? run->guess : NULL)));
    free(name);
  } else {
    if (options->trace)
      print_trace(&out, run);
    buffer_printf(&out, "%s\n", result.items);
    if (run->end == RUN_RETURNED)
      print_memory(&out, run);
    if (guessed)
      buffer_printf(&out, "this rests on %s\n", run->guess);
    else if ((run->taint | run->result.taint) & TAINT_CHOICE)
      buffer_add(&out, "undef and frozen poison were taken as 0\n");
  }
  emit(&out);
  vec_free(&result);
  return guessed || run->end > RUN_UNDEFINED ? EXIT_UNDECIDED : EXIT_PROVED;
}

static ExitStatus interpret(const Options *options, const Function *f) {
  World world;
  Scenario scenario = {0};
  Run run = {0};
  Error error = {0};
  bool ready = world_build(&world, f, f, &error);
  world_match_locals(&world);
  scenario_begin(&scenario, &world, (Oracle){0});
  ready = ready && bind_arguments(&scenario, f, &options->operands, &error);
  if (ready)
    run_function(&run, &scenario, SOURCE, options->steps ? options->steps : DEFAULT_STEPS);
  ExitStatus status = ready ? report_run(options, &run) : complain(NULL, &error);
  run_free(&run);
  scenario_free(&scenario);
  world_free(&world);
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
