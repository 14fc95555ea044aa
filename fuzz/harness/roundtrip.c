// What is printed must read back as the same function: as it was generated, and as the engine leaves it.
#include "fuzz/harness/harness.h"

#include "engine/ir/print.h"
#include "engine/ir/same.h"
#include "engine/llvm/reader.h"

static bool survives(const Function *f, Error *error) {
  Buffer text = {0};
  ir_print_alone(&text, f);
  Module *again = read_printed_module(ir_pool(f), text.items, error);
  bool same =
      again && (functions_same(f, again->functions.items[0]) || fail(error, "it reads back as another function"));
  module_free(again);
  vec_free(&text);
  return same;
}

SubjectResult check_roundtrip(Harness *harness, const Function *f) {
  harness->subject.options.engine.lower = true;
  SubjectResult result = check_engine(harness, f);
  Error error;
  if (verdict_is_failure(result.check.outcome.verdict) || (survives(f, &error) && survives(result.check.after, &error)))
    return result;
  subject_result_free(&result);
  return (SubjectResult){.check.outcome =
                             outcome_of(VERDICT_FAILED, REASON_INVALID_IR, "the round trip fails: %s", error.message),
                         .signature = copy_string("the round trip")};
}
