#include "smt/suggest/vacuity.h"

#include "smt/suggest/amendment.h"

enum { NOTE_BUDGET_SHARE = 100 };

// Whether some run tells the function from `spoiled`, which this frees.
static bool differs_from(Checker *checker, const Function *f, Function *spoiled) {
  Outcome outcome = check_pair(checker, f, spoiled);
  bool differs = outcome.verdict == VERDICT_REFUTED;
  outcome_free(&outcome);
  function_free(spoiled);
  return differs;
}

bool is_defined_past(Checker *checker, const Function *f, Value position) {
  Function *spoiled = function_clone(f);
  add_assumption_after(spoiled, position, ir_int(spoiled, type_int(1), 0));
  return differs_from(checker, f, spoiled);
}

bool value_matters(Checker *checker, const Function *f, Value v) {
  Function *spoiled = function_clone(f);
  ir_replace_uses(spoiled, v, ir_poison(spoiled, ir_type(f, v)));
  return differs_from(checker, f, spoiled);
}

static Function *returning_poison(const Function *f) {
  Function *spoiled = function_clone(f);
  VEC_EACH (block, &f->blocks)
    if (ir_op(f, ir_terminator(f, *block)) == OP_RET)
      ir_set_operand(spoiled, ir_slot(f, ir_terminator(f, *block), 0), ir_poison(spoiled, f->return_type));
  return spoiled;
}

bool does_something(Checker *checker, const Function *f) {
  if (f->return_type.kind == TYPE_VOID)
    return is_defined_past(checker, f, f->blocks.items[0]);
  return differs_from(checker, f, returning_poison(f));
}

bool returns_only_poison(const Function *f) {
  if (f->return_type.kind == TYPE_VOID)
    return false;
  Checker *checker = checker_new((CheckOptions){.budget = DEFAULT_BUDGET / NOTE_BUDGET_SHARE, .terse = true});
  Function *spoiled = returning_poison(f);
  Outcome outcome = check_pair(checker, f, spoiled);
  bool does = outcome.verdict == VERDICT_PROVED;
  outcome_free(&outcome);
  function_free(spoiled);
  checker_free(checker);
  return does;
}
