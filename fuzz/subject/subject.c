// Opening a subject, running it on functions, and judging what comes back.
#include "fuzz/subject/subject.h"

#include "engine/ir/print.h"
#include "engine/ir/same.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/reader.h"
#include "engine/support/file.h"

#include <unistd.h>

void subject_set_arguments(Subject *subject, const StringList *arguments) {
  StringList copy = {0};
  VEC_EACH (argument, arguments)
    vec_push(&copy, copy_string(*argument));
  string_list_free(&subject->options.arguments);
  subject->options.arguments = copy;
  server_stop(&subject->worker); // LLVM keeps its options for the life of a process
  if (subject->baseline)
    subject_set_arguments(subject->baseline, &copy);
}

bool subject_open(Subject *subject, const SubjectOptions *options, Checker *checker) {
  *subject =
      (Subject){.options = *options, .version = llvm_major_version(), .checker = checker, .watch.checker = checker};
  subject->options.arguments = (StringList){0};
  subject_set_arguments(subject, &options->arguments);
  if (!options->pass)
    subject->options.pass = "codegenprepare";
  if (options->seconds <= 0)
    subject->options.seconds = DEFAULT_HANG_SECONDS;
  if (options->kind == SUBJECT_SCRIPT && !program_exists(options->program))
    return fail(&subject->error, "%s: no such program, or it is not executable", options->program);
  if (options->kind == SUBJECT_SCRIPT && !subject_folder(subject))
    return false;
  if ((options->kind == SUBJECT_OPT || options->kind == SUBJECT_LLC) && !tool_identify(subject))
    return false;
  if (!subject->version_line)
    subject->version_line = format_string("LLVM version %u", subject->version);
  if (!options->baseline)
    return true;
  SubjectOptions unpatched = subject->options;
  unpatched.kind = options->kind == SUBJECT_LLC ? SUBJECT_LLC : SUBJECT_OPT;
  unpatched.program = options->baseline;
  unpatched.baseline = NULL;
  subject->baseline = NEW(Subject, 1);
  bool opened = subject_open(subject->baseline, &unpatched, checker);
  subject->error = subject->baseline->error;
  return opened;
}

static void drop_outputs(Subject *subject) {
  VEC_EACH (module, &subject->outputs)
    module_free(*module);
  subject->outputs.count = 0;
}

void subject_close(Subject *subject) {
  if (subject->baseline)
    subject_close(subject->baseline);
  if (subject->folder)
    folder_remove(subject->folder);
  drop_outputs(subject);
  server_stop(&subject->worker);
  watch_free(&subject->watch);
  string_list_free(&subject->options.arguments);
  string_list_free(&subject->accepted);
  vec_free(&subject->outputs);
  free(subject->baseline);
  free(subject->folder);
  free(subject->version_line);
}

const char *subject_folder(Subject *subject) {
  if (subject->folder)
    return subject->folder;
  const char *temporary = getenv("TMPDIR");
  char *folder = format_string("%s/widen-XXXXXX", temporary && *temporary ? temporary : "/tmp");
  if (mkdtemp(folder))
    return subject->folder = folder;
  error_format(&subject->error, "cannot create %s", folder);
  free(folder);
  return NULL;
}

static char *print_functions(Function *const *functions, uint32_t count) {
  NamedFunction *named = NEW(NamedFunction, count);
  for (uint32_t i = 0; i < count; i++)
    named[i].function = functions[i];
  Buffer text = {0};
  ir_print_module(&text, named, count);
  free(named);
  return buffer_release(&text);
}

static void read_products(Subject *subject, ToolRun *run, Function *const *functions, uint32_t count,
                          Product *products) {
  Error error = {0};
  Module *output =
      strstr(buffer_string(&run->output), "\ndefine ") || strstr(buffer_string(&run->output), "source_filename")
          ? read_printed_module(ir_pool(functions[0]), run->output.items, &error)
          : NULL;
  if (!output && (!*error.message || (error.line && subject->version > llvm_major_version()))) {
    run->end = TOOL_REFUSED;
    error_format(&subject->error, "%s writes %s%s", subject->options.program,
                 *error.message ? "IR that the linked LLVM cannot read: " : "no LLVM IR", error.message);
  } else if (!output) {
    run->end = TOOL_BROKE_DOWN;
    run->reason = REASON_INVALID_IR;
    buffer_truncate(&run->errors, 0);
    buffer_add(&run->errors, error.message);
  } else {
    vec_push(&subject->outputs, output);
    for (uint32_t i = 0; i < count; i++) {
      bool in_place = i < output->functions.count && output->functions.items[i]->name == functions[i]->name;
      products[i] = (Product){.function = in_place ? output->functions.items[i]
                                                   : module_find(output, ir_text(functions[i], functions[i]->name))};
      if (!products[i].function)
        products[i].outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "the pipeline removed the function");
    }
  }
}

static ToolRun run_batch(Subject *subject, Function *const *functions, uint32_t count, bool whole, Product *products) {
  if (subject->options.kind == SUBJECT_LLC)
    return machine_run(subject, functions, count, products);
  const Module *module = functions[0]->module;
  char *printed = whole ? NULL : print_functions(functions, count);
  ToolRun run = optimizer_run(subject, module, whole ? module->text : printed);
  if (run.end == TOOL_RAN)
    read_products(subject, &run, functions, count, products);
  free(printed);
  return run;
}

// A stack dump or a verifier often names the function, which saves a bisection.
static uint32_t named_culprit(const char *errors, Function *const *functions, uint32_t count) {
  const char *name = strstr(errors, "function ");
  for (; name; name = strstr(name, "function ")) {
    name += strlen("function ");
    name += strspn(name, "'\"@");
    Text text = pool_find(ir_pool(functions[0]), name, strcspn(name, "'\":\n"));
    for (uint32_t i = 0; text && i < count; i++)
      if (functions[i]->name == text)
        return i;
  }
  return count;
}

static const double BISECTION_HASTE = 10;
typedef enum { RANGE_WHOLE_MODULE, RANGE_PRINTED, RANGE_OF_A_HANG } RangeKind;

static bool transform_range(Subject *subject, Function *const *functions, uint32_t count, RangeKind kind,
                            Product *products) {
  if (!count)
    return true;
  // Bisecting a hang waits less at each step. Only a function on its own is called a hang, after the whole limit.
  double seconds = subject->options.seconds;
  if (kind == RANGE_OF_A_HANG && count > 1)
    subject->options.seconds /= BISECTION_HASTE;
  ToolRun run = run_batch(subject, functions, count, kind == RANGE_WHOLE_MODULE, products);
  subject->options.seconds = seconds;
  bool ran = run.end != TOOL_REFUSED;
  if (run.end == TOOL_BROKE_DOWN && count == 1) {
    products[0] = breakdown_product(&run);
  } else if (run.end >= TOOL_BROKE_DOWN) {
    uint32_t culprit = named_culprit(buffer_string(&run.errors), functions, count);
    uint32_t first = culprit < count ? culprit : count / 2, second = first + (culprit < count);
    RangeKind part = run.reason == REASON_HANG ? RANGE_OF_A_HANG : RANGE_PRINTED;
    ran = transform_range(subject, functions, first, part, products) &&
          transform_range(subject, functions + first, second - first, part, products + first) &&
          transform_range(subject, functions + second, count - second, part, products + second);
    bool explained = run.end == TOOL_SPOILED;
    for (uint32_t i = 0; i < count; i++)
      explained |= products[i].outcome.verdict == VERDICT_FAILED;
    // A breakdown that no function shows alone is still one, unless the batch merely took too long.
    if (ran && !explained && run.reason != REASON_HANG) {
      product_free(&products[0]);
      products[0] = breakdown_product(&run);
    }
  }
  tool_run_free(&run);
  return ran;
}

bool subject_transform(Subject *subject, Function *const *functions, uint32_t count, bool whole, Product *products) {
  drop_outputs(subject);
  memset(products, 0, count * sizeof *products);
  if (subject->options.kind != SUBJECT_ENGINE)
    return transform_range(subject, functions, count, whole ? RANGE_WHOLE_MODULE : RANGE_PRINTED, products);
  return !count || subject->options.engine.target || target_for_module(functions[0]->module, &subject->error);
}

static Result judge_product(Subject *subject, const Function *f, const Product *product) {
  Result result = {.finding.event.decision = MARK_NONE,
                   .finding.before = function_clone(f),
                   .signature = product->signature ? copy_string(product->signature) : NULL};
  if (product->function) {
    result.changed = !functions_same(f, product->function);
    result.finding.outcome = check_pair(subject->checker, f, product->function);
    result.finding.after = function_clone(product->function);
  } else {
    result.finding.outcome = outcome_copy(&product->outcome);
  }
  return result;
}

// Widening adds bits to arithmetic that is there already, and adds no name.
static int widened_operations(const Function *source, const Function *target) {
  Map widths = {0};
  int widened = 0;
  VEC_EACH (node, &source->nodes)
    if (node->state == NODE_PLACED && opcode_table[node->is.op].form == FORM_BINARY)
      map_put(&widths, key_pair(node->is.op, node->is.type.bits),
              map_get(&widths, key_pair(node->is.op, node->is.type.bits)) + 1);
  VEC_EACH (node, &target->nodes) {
    if (node->state != NODE_PLACED || opcode_table[node->is.op].form != FORM_BINARY ||
        starts_with(ir_text(target, node->spelling.name), "sunkaddr"))
      continue;
    uint32_t left = map_get(&widths, key_pair(node->is.op, node->is.type.bits));
    if (left)
      map_put(&widths, key_pair(node->is.op, node->is.type.bits), left - 1);
    else
      widened++;
  }
  map_free(&widths);
  return widened;
}

Result subject_judge(Subject *subject, const Function *f, const Product *product, const Product *baseline) {
  if (subject->ration)
    checker_ration(subject->checker, subject->ration);
  if (subject->options.kind == SUBJECT_ENGINE)
    return judge_engine(subject, f);
  Result result = judge_product(subject, f, product);
  if (baseline && baseline->function && product->function)
    result.promotions = widened_operations(f, product->function) - widened_operations(f, baseline->function);
  if (baseline && verdict_is_failure(result.finding.outcome.verdict)) {
    Result old = judge_product(subject, f, baseline);
    char *cause = result_cause(subject, &result),
         *old_cause = verdict_is_failure(old.finding.outcome.verdict) ? result_cause(subject, &old) : NULL;
    result.in_baseline =
        old_cause && (strcmp(cause, old_cause) == 0 ||
                      (old.finding.outcome.reason == REASON_CRASH && result.finding.outcome.reason == REASON_CRASH));
    free(cause);
    free(old_cause);
    result_free(&old);
  }
  return result;
}

bool subject_run(Subject *subject, Function *const *functions, uint32_t count, Result *results) {
  Product *products = NEW(Product, 2 * (size_t)count), *old = products + count;
  bool ran = subject_transform(subject, functions, count, false, products);
  if (ran && subject->baseline && !subject_transform(subject->baseline, functions, count, false, old)) {
    subject->error = subject->baseline->error;
    ran = false;
  }
  uint32_t unwatched, *judging = subject->judging ? subject->judging : &unwatched;
  for (uint32_t i = 0; i < count; i++) {
    *judging = i + 1;
    results[i] =
        ran ? subject_judge(subject, functions[i], &products[i], subject->baseline ? &old[i] : NULL) : (Result){0};
  }
  *judging = 0;
  for (uint32_t i = 0; i < 2 * count; i++)
    product_free(&products[i]);
  free(products);
  return ran;
}

void product_free(Product *product) {
  outcome_free(&product->outcome);
  free(product->signature);
  *product = (Product){0};
}
