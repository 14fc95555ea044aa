// The fast checker against Z3 on whole functions. Right rewrites test little, so the engine is given a fault, and its
// result is damaged.
#include "fuzz/harness/harness.h"

enum { MAX_INSTRUCTIONS = 16 }; // Z3 is too slow on more, and such inputs only meet the fast checker

static Result disagreement(const Function *before, const Function *after, const char *what) {
  return (Result){.finding = {.outcome = outcome_of(VERDICT_FAILED, REASON_NONE, "%s", what),
                              .before = function_clone(before),
                              .after = function_clone(after)},
                  .signature = copy_string(what)};
}

static void damage(Function *f, Random *random) {
  Value v = 1 + random_below(random, f->nodes.count - 1);
  while (!ir_is_placed(f, v))
    v = v % (f->nodes.count - 1) + 1;
  const OpcodeInfo *info = &opcode_table[ir_op(f, v)];
  UseId slot = ir_operand_count(f, v) ? ir_slot(f, v, random_below(random, ir_operand_count(f, v))) : 0;
  Value operand = ir_use(f, slot)->value, other = 1 + random_below(random, f->nodes.count - 1);
  switch (random_below(random, 5)) {
  case 0:
    ir_edit(f, v)->is.flags ^=
        (uint16_t)(random_next(random) & info->allowed_flags & FLAGS_POISON & ~(unsigned)FLAG_NUSW);
    break;
  case 1:
    if (opcode_is_ext(ir_op(f, v)))
      ir_edit(f, v)->is = operation(ir_op(f, v) == OP_SEXT ? OP_ZEXT : OP_SEXT, ir_type(f, v));
    else if (info->form == FORM_BINARY)
      ir_edit(f, v)->is = operation(OP_ADD + random_below(random, OP_XOR - OP_ADD + 1), ir_type(f, v));
    break;
  case 2:
    if (ir_is_int_constant(f, operand) && ir_op(f, v) != OP_SWITCH && ir_op(f, v) != OP_GEP && ir_op(f, v) != OP_ALLOCA)
      ir_set_operand(f, slot, ir_int(f, ir_type(f, operand), ir_immediate(f, operand) + 1));
    break;
  case 3:
    if (slot && ir_op(f, v) != OP_GEP && ir_op(f, v) != OP_SWITCH && ir_op(f, operand) != OP_BLOCK &&
        type_equal(ir_type(f, other), ir_type(f, operand)))
      ir_set_operand(f, slot, other);
    break;
  default:
    other = ir_previous(f, v);
    if (other == ir_block(f, v) || operation_is_terminator(ir_operation(f, v)))
      break;
    ir_unlink(f, other);
    ir_link_after(f, other, v);
  }
  if (ir_flags(f, v) & FLAG_INBOUNDS)
    ir_edit(f, v)->is.flags |= FLAG_NUSW;
}

static bool contradict(Verdict a, Verdict b) {
  return (a == VERDICT_PROVED && b == VERDICT_REFUTED) || (a == VERDICT_REFUTED && b == VERDICT_PROVED);
}

// The damage is made as a commit, so that the changed-window check meets it too.
static Result compare_on_damage(Harness *harness, const Function *f, const Function *promoted, Random *random) {
  Watch *watch = &harness->subject.watch;
  Function *damaged = function_clone(promoted);
  Observer observer = watch_begin(watch, damaged);
  damage(damaged, random);
  observer.notify(observer.state, &(TxnEvent){.kind = EVENT_COMMIT, .decision = MARK_NONE});
  Finding local = watch_end(watch);
  Result result = {0};
  if (watch->contradicted) {
    result = disagreement(promoted, damaged, "a commit is proved, which Z3 refutes on the whole function");
  } else if (local.outcome.verdict != VERDICT_FAILED) {
    Outcome fast = check_pair(harness->checker, f, damaged), slow = check_pair(harness->second_opinion, f, damaged);
    if (contradict(fast.verdict, slow.verdict))
      result = disagreement(f, damaged,
                            fast.verdict == VERDICT_PROVED ? "a pair is proved, which Z3 refutes"
                                                           : "a pair is refuted, which Z3 proves");
    outcome_free(&fast);
    outcome_free(&slow);
  }
  finding_free(&local);
  function_free(damaged);
  return result;
}

Result check_paranoid(Harness *harness, const Function *f) {
  Subject *subject = &harness->subject;
  if (function_size(f) > MAX_INSTRUCTIONS)
    return check_engine(harness, f);
  Random random = {function_size(f) * 1000003ULL + f->uses.count};
  subject->watch.options.paranoid_every = 1;
  subject->options.exercise = false;
  if (!harness->settings.plant)
    subject->options.engine.plant =
        random_percent(&random, 50)
            ? PLANT_E1_KEEPS_KIND + random_below(&random, PLANT_EXTLOAD_BEFORE_LOAD - PLANT_E1_KEEPS_KIND)
            : PLANT_NONE;
  Result planted = check_engine(harness, f), result = {0};
  if (subject->watch.contradicted)
    result = disagreement(planted.finding.before, planted.finding.after,
                          "a commit is proved, which Z3 refutes on the whole function");
  else if (planted.finding.outcome.verdict == VERDICT_PROVED)
    result = compare_on_damage(harness, f, planted.finding.after, &random);
  subject->watch.options.paranoid_every = 0;
  result.changed = planted.changed;
  result_free(&planted);
  return result;
}
