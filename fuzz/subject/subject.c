// Opening a subject, running it on functions, and judging what comes back.
#include "fuzz/subject/subject.h"

#include "engine/ir/print.h"
#include "engine/ir/same.h"
#include "engine/ir/token.h"
#include "engine/support/file.h"
#include "engine/support/janitor.h"
#include "fuzz/subject/pass_table.h"
#include "fuzz/subject/tool.h"

#include <unistd.h>

static StringList copy_of(const StringList *words) {
  StringList copy = {0};
  VEC_EACH (word, words)
    vec_push(&copy, copy_string(*word));
  return copy;
}

void subject_set_arguments(Subject *subject, const StringList *arguments) {
  StringList copy = copy_of(arguments);
  string_list_free(&subject->options.arguments);
  subject->options.arguments = copy;
  if (subject->options.kind->arguments_changed)
    subject->options.kind->arguments_changed(subject);
  if (subject->baseline)
    subject_set_arguments(subject->baseline, &copy);
}

void subject_set_pass(Subject *subject, const char *pass, bool is_legacy) {
  subject->options.pass = pass;
  subject->options.is_legacy = is_legacy;
  if (subject->options.kind->arguments_changed)
    subject->options.kind->arguments_changed(subject);
  if (subject->baseline)
    subject_set_pass(subject->baseline, pass, is_legacy);
}

Target *subject_find_target(Subject *subject, const char *triple) {
  const SubjectKind *kind = subject->options.kind;
  char *layout = kind->data_layout ? kind->data_layout(subject, triple) : NULL;
  Target *target = layout ? target_foreign(triple, layout) : NULL;
  if (!target)
    error_format(&subject->error, "unknown target '%s': %s has no such triple", triple,
                 kind->is_program ? subject->options.program : "the linked LLVM");
  free(layout);
  return target;
}

bool subject_open(Subject *subject, const SubjectOptions *options, Checker *checker) {
  const SubjectKind *kind = options->kind;
  *subject = (Subject){.options = *options, .checker = checker, .validator.checker = checker};
  subject->options.arguments = copy_of(&options->arguments);
  if (!options->pass)
    subject->options.pass = DEFAULT_PASS;
  if (options->seconds <= 0)
    subject->options.seconds = DEFAULT_HANG_SECONDS;
  if (!options->megabytes)
    subject->options.megabytes = DEFAULT_MEGABYTES;
  if (kind->open && !kind->open(subject))
    return false;
  if (options->triple && !(subject->target = subject_find_target(subject, options->triple)))
    return false;
  if (!options->baseline)
    return true;
  REQUIRE(kind->baseline);
  SubjectOptions unpatched = subject->options;
  unpatched.kind = kind->baseline;
  unpatched.program = options->baseline;
  unpatched.baseline = NULL;
  subject->baseline = NEW(Subject, 1);
  bool opened = subject_open(subject->baseline, &unpatched, checker);
  subject->error = subject->baseline->error;
  return opened;
}

static void drop_outputs(Subject *subject) {
  VEC_EACH (output, &subject->outputs)
    subject_output_free(output);
  VEC_EACH (module, &subject->modules)
    module_free(*module);
  subject->outputs.count = subject->modules.count = 0;
}

void subject_close(Subject *subject) {
  if (subject->baseline)
    subject_close(subject->baseline);
  if (subject->options.kind && subject->options.kind->close)
    subject->options.kind->close(subject);
  if (subject->folder)
    folder_remove(subject->folder);
  drop_outputs(subject);
  validator_free(&subject->validator);
  string_list_free(&subject->options.arguments);
  vec_free(&subject->outputs);
  vec_free(&subject->modules);
  free(subject->baseline);
  free(subject->target);
  free(subject->folder);
  free(subject->version_line);
  free(subject->warning);
  *subject = (Subject){.error = subject->error};
}

const char *subject_folder(Subject *subject) {
  if (subject->folder)
    return subject->folder;
  char *folder = format_string("%s/widen-XXXXXX", temporary_folder());
  if (mkdtemp(folder)) {
    janitor_watch_folder(folder);
    return subject->folder = folder;
  }
  error_format(&subject->error, "cannot create %s", folder);
  free(folder);
  return NULL;
}

bool subject_transform(Subject *subject, Function *const *functions, uint32_t count, bool whole) {
  drop_outputs(subject);
  vec_extend(&subject->outputs, count);
  if (count && !subject->options.kind->transform(subject, functions, count, whole, subject->outputs.items))
    return false;
  if (!subject->baseline)
    return true;
  subject->baseline->source = subject->source;
  subject->baseline->machine_ir = subject->machine_ir;
  subject->baseline->is_probed = subject->is_probed;
  uint32_t tried = count;
  while (tried && subject->outputs.items[tried - 1].untried)
    tried--;
  if (subject_transform(subject->baseline, functions, tried, whole && tried == count))
    return true;
  subject->error = subject->baseline->error;
  return false;
}

// A function that is printed alone loses its loops' properties, and that is not the subject's doing.
static bool is_changed(const Function *f, const Function *output) {
  if (functions_same(f, output))
    return false;
  Function *printed = NULL;
  VEC_EACH (block, &f->blocks) {
    Value latch = ir_terminator(f, *block);
    if (!ir_operation(f, latch)->attributes || ir_op(f, latch) == OP_OPAQUE || ir_node(f, latch)->spelling.metadata)
      continue;
    printed = printed ? printed : function_clone(f);
    ir_edit(printed, latch)->operation.attributes = 0;
  }
  if (!printed)
    return true;
  bool changed = !functions_same(printed, output);
  function_free(printed);
  return changed;
}

SubjectResult judge_output(Subject *subject, const Function *f, const SubjectOutput *output) {
  if (output->given)
    f = output->given;
  SubjectResult result = {.check.event.decision = COVER_NONE,
                          .check.before = function_clone(f),
                          .signature = output->signature ? copy_string(output->signature) : NULL};
  if (output->function) {
    result.changed = is_changed(f, output->function);
    result.check.outcome = check_pair(subject->checker, f, output->function);
    result.check.after = function_clone(output->function);
  } else {
    result.check.outcome = outcome_copy(&output->outcome);
  }
  return result;
}

// Widening adds bits to arithmetic that is there already, and adds no name.
static int widened_operations(const Function *source, const Function *target) {
  Map widths = {0};
  int widened = 0;
  VEC_EACH (node, &source->nodes)
    if (node->state == NODE_PLACED && opcode_table[node->operation.op].form == FORM_BINARY)
      map_put(&widths, key_pair(node->operation.op, node->operation.type.bits),
              map_get(&widths, key_pair(node->operation.op, node->operation.type.bits)) + 1);
  VEC_EACH (node, &target->nodes) {
    if (node->state != NODE_PLACED || opcode_table[node->operation.op].form != FORM_BINARY ||
        starts_with(ir_text(target, node->spelling.name), "sunkaddr"))
      continue;
    uint32_t left = map_get(&widths, key_pair(node->operation.op, node->operation.type.bits));
    if (left)
      map_put(&widths, key_pair(node->operation.op, node->operation.type.bits), left - 1);
    else
      widened++;
  }
  map_free(&widths);
  return widened;
}

// Two builds may crash in different places of one fault, so any two crashes are taken for the same.
static bool fail_alike(const Subject *subject, const SubjectResult *result, const SubjectResult *old) {
  if (!verdict_is_failure(old->check.outcome.verdict) || result->check.outcome.reason == REASON_CHECKER)
    return false;
  if (old->check.outcome.reason == REASON_CRASH && result->check.outcome.reason == REASON_CRASH)
    return true;
  Cause cause = result_cause(subject, result), old_cause = result_cause(subject, old);
  bool alike = strcmp(cause.text, old_cause.text) == 0;
  cause_free(&cause);
  cause_free(&old_cause);
  return alike;
}

// LLVM numbers attribute groups and metadata across a batch, and two builds need not get or write the same batch.
static char *print_renumbered(const Function *f) {
  Buffer text = {0}, renumbered = {0};
  Map numbers = {0};
  ir_print_alone(&text, f);
  for (const char *at = text.items, *end; *at; at = end) {
    end = token_end(at);
    if ((*at != '#' && *at != '!') || !token_is_name(at, end)) {
      buffer_append(&renumbered, at, (size_t)(end - at));
      continue;
    }
    uint64_t name = key_pair((uint32_t)*at, (uint32_t)strtoul(at + 1, NULL, 10));
    if (!map_get(&numbers, name))
      map_put(&numbers, name, numbers.count + 1);
    buffer_printf(&renumbered, "%c%u", *at, map_get(&numbers, name));
  }
  map_free(&numbers);
  vec_free(&text);
  return buffer_release(&renumbered);
}

// The text has the globals, declarations and attributes that the function names, which may differ while it does not.
static bool outputs_same(const SubjectOutput *a, const SubjectOutput *b) {
  if (a->hash && a->hash == b->hash)
    return true;
  if (!a->function || !b->function || !functions_same(a->function, b->function))
    return false;
  char *first = print_renumbered(a->function), *second = print_renumbered(b->function);
  bool same = strcmp(first, second) == 0;
  free(first);
  free(second);
  return same;
}

SubjectResult subject_judge(Subject *subject, const Function *f, uint32_t index) {
  REQUIRE(index < subject->outputs.count);
  const SubjectOutput *output = &subject->outputs.items[index];
  if (output->untried)
    return (SubjectResult){.check.outcome = outcome_of(VERDICT_UNKNOWN, REASON_NONE, "not tried"), .untried = true};
  if (subject->baseline && subject->skips_baseline_matches &&
      outputs_same(output, &subject->baseline->outputs.items[index]))
    return (SubjectResult){.check.outcome = outcome_of(VERDICT_UNKNOWN, REASON_NONE, "the same as the baseline's"),
                           .changed = output->function && is_changed(f, output->function),
                           .in_baseline = true,
                           .same_as_baseline = true};
  if (subject->allowance)
    checker_grant_work(subject->checker, subject->allowance);
  SubjectResult result = subject->options.kind->judge(subject, f, output);
  if (!subject->baseline)
    return result;
  const SubjectOutput *baseline = &subject->baseline->outputs.items[index];
  if (baseline->function && output->function)
    result.promotions = widened_operations(f, output->function) - widened_operations(f, baseline->function);
  if (verdict_is_failure(result.check.outcome.verdict)) {
    SubjectResult old = subject->baseline->options.kind->judge(subject->baseline, f, baseline);
    result.in_baseline = fail_alike(subject, &result, &old);
    subject_result_free(&old);
  }
  return result;
}

bool subject_run(Subject *subject, Function *const *functions, uint32_t count, SubjectResult *results) {
  bool ran = subject_transform(subject, functions, count, false);
  for (uint32_t i = 0; i < count; i++)
    results[i] = ran ? subject_judge(subject, functions[i], i) : (SubjectResult){0};
  return ran;
}

Cause result_cause(const Subject *subject, const SubjectResult *failure) {
  const SubjectKind *kind = subject->options.kind;
  const Outcome *outcome = &failure->check.outcome;
  if (outcome->reason == REASON_CHECKER)
    return cause_in_checker();
  Buffer text = {0};
  char *pass = failure->pass ? pass_word(failure->pass) : NULL;
  const char *culprit = pass ? pass : subject->options.pass; // the engine has neither
  buffer_printf(&text, "%s: ", kind->name ? kind->name : culprit);
  free(pass);
  if (outcome->verdict != VERDICT_FAILED) {
    CauseKind explained = kind->explain(&text, failure);
    return (Cause){explained, buffer_release(&text)};
  }
  buffer_add(&text, outcome->reason ? reason_name(outcome->reason) : "failed");
  if (failure->signature && *failure->signature)
    buffer_printf(&text, ", %s", failure->signature);
  return (Cause){CAUSE_BREAKDOWN, buffer_release(&text)};
}

SubjectResult result_of_death(Reason reason, const char *log) {
  return (SubjectResult){.check.outcome = {.verdict = VERDICT_FAILED, .reason = reason},
                         .signature = breakdown_signature(reason, log)};
}

void subject_result_free(SubjectResult *result) {
  check_result_free(&result->check);
  free(result->signature);
  free(result->pass);
  free(result->pipeline_cause);
  free(result->former_cause);
  *result = (SubjectResult){0};
}

void subject_output_free(SubjectOutput *output) {
  outcome_free(&output->outcome);
  free(output->signature);
  free(output->machine_ir);
  *output = (SubjectOutput){0};
}
