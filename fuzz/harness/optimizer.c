// LLVM's passes that use attributes most, on a function that is given many. They are seldom wrong, so a refutation
// probably rests on a run that some attribute forbids.
#include "fuzz/harness/harness.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/reader.h"

enum { MAX_INSTRUCTIONS = 40, REPEAT_PERCENT = 60 };

static const char *const pipelines[] = {"gvn", "dse", "loop-mssa(licm)", "instcombine<no-verify-fixpoint>"};
static const char *const of_pointers[] = {"",
                                          "noalias",
                                          "noalias",
                                          "readonly",
                                          "writeonly",
                                          "captures(none)",
                                          "nofree",
                                          "noundef nonnull",
                                          "dereferenceable(64) align 8",
                                          "noalias dereferenceable(64) writable",
                                          "byval([64 x i8]) align 8",
                                          "noalias dead_on_unwind",
                                          "noalias readonly"};
static const char *const of_functions[] = {
    "", "", "", "nounwind", "nofree nosync", "mustprogress", "willreturn nounwind", "memory(argmem: readwrite)"};
static const char *const of_calls[] = {"",
                                       "",
                                       "",
                                       "nounwind willreturn",
                                       "nofree",
                                       "nofree nosync",
                                       "memory(read)",
                                       "memory(argmem: readwrite) nounwind",
                                       "memory(inaccessiblemem: readwrite)",
                                       "memory(none) nounwind willreturn",
                                       ", !noalias !9005",
                                       ", !tbaa !9002"};
static const char *const of_passed[] = {"", "captures(none)", "readonly", "readonly captures(none)",
                                        "writeonly captures(none)"};
static const char *const of_accesses[] = {
    "", "", "", ", !tbaa !9002", ", !tbaa !9008", ", !alias.scope !9005", ", !noalias !9005"};
static const char surroundings[] =
    "@rich.sink = global [64 x i8] zeroinitializer, align 64\n"
    "declare void @rich.effect()\ndeclare void @rich.takes(ptr)\n"
    "!9002 = !{!9003, !9003, i64 0}\n!9003 = !{!\"int\", !9004, i64 0}\n!9004 = !{!\"root\"}\n"
    "!9005 = !{!9006}\n!9006 = distinct !{!9006, !9007}\n!9007 = distinct !{!9007}\n"
    "!9008 = !{!9009, !9009, i64 0}\n!9009 = !{!\"long\", !9004, i64 0}\n";

static void add_header(Buffer *out, const char *line, const char *end, Random *random) {
  const char *body = end - strlen("{");
  for (const char *at = line; at < body; at = token_end(at)) {
    buffer_append(out, at, (size_t)(token_end(at) - at));
    if (at > strchr(line, '(') && starts_with(at, "ptr %"))
      buffer_printf(out, " %s", ONE_OF(of_pointers, random));
  }
  buffer_printf(out, "%s {\n", ONE_OF(of_functions, random));
}

// The access comes twice, with a call between: what GVN, DSE and LICM ask their alias analysis about.
static void add_access(Buffer *out, const char *line, const char *end, Random *random) {
  const char *load = memmem(line, (size_t)(end - line), "= load ", strlen("= load ")),
             *operands = load ? load + strlen("= load ") : line;
  const char *address = token_find(operands, ",") + 1, *tag = ONE_OF(of_accesses, random);
  buffer_printf(out, "%.*s%s\n", (int)(end - line), line, tag);
  if (!random_percent(random, REPEAT_PERCENT) || starts_with(operands, "volatile") || starts_with(operands, "atomic"))
    return;
  if (random_percent(random, REPEAT_PERCENT))
    buffer_add(out, "  call void @rich.effect()");
  else
    buffer_printf(out, "  call void @rich.takes(ptr %s%.*s)", ONE_OF(of_passed, random),
                  (int)(token_find(address, ",") - address) - (int)strlen(" ptr"), address + strlen(" ptr"));
  buffer_printf(out, " %s\n", ONE_OF(of_calls, random));
  if (!load) {
    buffer_printf(out, "%.*s%s\n", (int)(end - line), line, tag);
    return;
  }
  uint32_t number = out->count;
  buffer_printf(out, "  %%rich%u %.*s%s\n", number, (int)(end - load), load, tag);
  buffer_printf(out, "  store %.*s %%rich%u, ptr @rich.sink\n", (int)(address - 1 - operands), operands, number);
}

static void add_rich_module(Buffer *out, const char *plain, Random *random) {
  for (const char *line = plain, *end; *line; line = end + 1) {
    end = strchr(line, '\n');
    if (starts_with(line, "define "))
      add_header(out, line, end, random);
    else if (starts_with(line, "  store ") || memmem(line, (size_t)(end - line), "= load ", strlen("= load ")))
      add_access(out, line, end, random);
    else
      buffer_append(out, line, (size_t)(end + 1 - line));
  }
  buffer_add(out, surroundings);
}

SubjectResult check_trusted_passes(Harness *harness, const char *text, const char *pipeline) {
  SubjectResult result = {.check.outcome.verdict = VERDICT_PROVED};
  Buffer optimized = {0};
  Pool pool = {0};
  Module *before = read_printed_module(&pool, text, &(Error){0}), *after = NULL;
  if (before && llvm_run_passes(&optimized, text, pipeline, &(StringList){0}, false) == PASSES_RAN)
    after = read_printed_module(&pool, optimized.items, &(Error){0});
  result.changed = after && strcmp(before->text, after->text) != 0;
  if (result.changed) {
    Outcome outcome = check_pair(harness->checker, before->functions.items[0], after->functions.items[0]);
    tally_pair(&harness->subject.validator.tally, &outcome);
    if (outcome.verdict == VERDICT_REFUTED) {
      char *fault = format_string("%s is refuted (%s), by a fault of LLVM's or of the checker's", pipeline,
                                  reason_name(outcome.reason));
      result = checker_fault(fault, text, optimized.items);
      free(fault);
      outcome_free(&outcome);
    } else {
      result.check.outcome = outcome;
    }
  }
  module_free(before);
  module_free(after);
  pool_free(&pool);
  vec_free(&optimized);
  return result;
}

SubjectResult check_optimizer(Harness *harness, const Function *f) {
  // LLVM folds inttoptr(ptrtoint p) to p, which changes provenance. That known fault would hide all others.
  if (function_size(f) > MAX_INSTRUCTIONS || ir_has_opcode(f, OP_INTTOPTR))
    return (SubjectResult){.check.outcome.verdict = VERDICT_PROVED};
  Buffer plain = {0}, rich = {0};
  ir_print_alone(&plain, f);
  Random random = {hash_bytes(plain.items, plain.count)};
  add_rich_module(&rich, plain.items, &random);
  SubjectResult result = check_trusted_passes(harness, rich.items, ONE_OF(pipelines, &random));
  vec_free(&plain);
  vec_free(&rich);
  return result;
}
