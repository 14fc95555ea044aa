// The target is repaired in one respect after another, and the repair that removes the failure is the name. Where none
// does, it is what kind of thing changed. Users' files hold these names, so nothing here may change what it writes.
#include "fuzz/subject/former_cause.h"

enum { REPAIR_BUDGET = DEFAULT_BUDGET / 100, REPAIR_ITERATIONS = 2, MAX_REPAIRED_NODES = 2000 };

static const struct {
  unsigned flags;
  const char *name;
} flag_names[] = {{FLAG_SAMESIGN, "samesign"},
                  {FLAG_NNEG, "nneg"},
                  {FLAG_DISJOINT, "disjoint"},
                  {FLAG_EXACT, "exact"},
                  {FLAG_INBOUNDS | FLAG_NUSW, "inbounds"},
                  {FLAGS_WRAP, "a no-wrap flag"}};

static bool is_cured(Checker *checker, const Function *source, const Function *repaired) {
  Outcome outcome = check_pair(checker, source, repaired);
  bool cured = checker->options.aim == AIM_REFUTE_BY_RUNNING ? outcome.verdict != VERDICT_REFUTED
                                                             : !verdict_is_worse(outcome.verdict, VERDICT_BOUNDED);
  outcome_free(&outcome);
  return cured;
}

// Each repair returns whether it changed anything.
static bool drop_flags(Function *f, Opcode op, unsigned flags) {
  bool changed = false;
  for (Value v = 1; (opcode_table[op].allowed_flags & flags) && v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v) || ir_op(f, v) != op || !(ir_flags(f, v) & flags))
      continue;
    ir_edit(f, v)->operation.flags &= (uint16_t)~flags;
    changed = true;
  }
  return changed;
}

static bool replace_undef(Function *f) {
  bool changed = false;
  for (Value v = 1; v < f->nodes.count; v++) {
    if (ir_op(f, v) != OP_UNDEF || !type_is_scalar_int(ir_type(f, v)) || !ir_use_count(f, v))
      continue;
    ir_replace_uses(f, v, ir_int(f, ir_type(f, v), 0));
    changed = true;
  }
  return changed;
}

static unsigned count_branches(const Function *f) {
  unsigned count = 0;
  VEC_EACH (block, &f->blocks)
    count += ir_op(f, ir_terminator(f, *block)) == OP_BRANCH;
  return count;
}

static bool freeze_branches(Function *f) {
  bool changed = false;
  VEC_EACH (block, &f->blocks) {
    Value branch = ir_terminator(f, *block);
    if (ir_op(f, branch) != OP_BRANCH)
      continue;
    Value frozen = ir_create(f, operation_of(OP_FREEZE, type_int(1)), (Value[]){ir_operand(f, branch, 0)}, 1);
    ir_link_after(f, frozen, ir_previous(f, branch));
    ir_set_operand(f, ir_slot(f, branch, 0), frozen);
    changed = true;
  }
  return changed;
}

// Repairs add up, so that a function with two common faults is not taken for a third.
static char *cause_by_repair(const Function *source, const Function *target) {
  Checker *checker = checker_new((CheckOptions){.budget = REPAIR_BUDGET,
                                                .iterations = REPAIR_ITERATIONS,
                                                .terse = true,
                                                .aim = AIM_REFUTE_BY_RUNNING,
                                                .confirming = CONFIRM_NOTHING});
  // Where running shows the failure, running is enough to show that it has gone.
  if (is_cured(checker, source, target))
    checker->options.aim = AIM_REFUTE;
  Function *repaired = function_clone(target);
  char *cause = NULL;
  // This goes first, as dropping whichever flag made the poison would cure it too.
  if (count_branches(target) > count_branches(source) && freeze_branches(repaired) &&
      is_cured(checker, source, repaired))
    cause = copy_string("a new branch on poison");
  if (!cause && replace_undef(repaired) && is_cured(checker, source, repaired))
    cause = copy_string("an undef operand");
  for (size_t i = 0; !cause && i < COUNT_OF(flag_names); i++)
    for (Opcode op = OP_ADD; !cause && op < OPCODE_COUNT; op++)
      if (drop_flags(repaired, op, flag_names[i].flags) && is_cured(checker, source, repaired))
        cause = format_string("%s on %s", flag_names[i].name,
                              op == OP_ADD || op == OP_SUB ? "add or sub" : opcode_table[op].spelling);
  function_free(repaired);
  checker_free(checker);
  return cause;
}

typedef struct {
  unsigned vector_operations, vector_divisions, narrow_indices, wide_strides, index_bits, uses_from_integers, geps,
      widest_comparison;
  unsigned sunk_geps; // CodeGenPrepare may replace an address with one of its own, which leaves `geps` as it was
  uint64_t arithmetic_bits;
} Profile;

static Profile profile_of(const Function *f) {
  Profile p = {0};
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    Opcode op = ir_op(f, v);
    bool is_binary = opcode_table[op].form == FORM_BINARY;
    p.vector_operations += is_binary && ir_type(f, v).lanes;
    p.vector_divisions += opcode_is_division(op) && ir_type(f, v).lanes;
    p.uses_from_integers += op == OP_INTTOPTR ? ir_use_count(f, v) : 0;
    if (is_binary)
      p.arithmetic_bits += ir_bits(f, v);
    if (op == OP_ICMP || op == OP_SWITCH)
      p.widest_comparison += ir_bits(f, ir_operand(f, v, 0));
    p.geps += op == OP_GEP;
    p.sunk_geps += op == OP_GEP && starts_with(ir_text(f, ir_node(f, v)->spelling.name), "sunkaddr");
    for (uint32_t i = 1; op == OP_GEP && i < ir_operand_count(f, v); i++) {
      p.narrow_indices +=
          !ir_is_constant(f, ir_operand(f, v, i)) && ir_bits(f, ir_operand(f, v, i)) < f->module->pointer_bits;
      p.index_bits += ir_bits(f, ir_operand(f, v, i));
      p.wide_strides += gep_steps(ir_pool(f), ir_operation(f, v))[i - 1].bytes > INT32_MAX;
    }
  }
  return p;
}

static const char *kind_of_address(const Profile *source) {
  if (source->wide_strides)
    return "an address with a wide stride";
  return source->narrow_indices ? "an address with a narrow index" : "a rebuilt address";
}

static const char *kind_of_change(const Function *source, const Function *target) {
  Profile a = profile_of(source), b = profile_of(target);
  if (b.vector_operations > a.vector_operations)
    return b.vector_divisions > a.vector_divisions ? "a division done in every lane"
                                                   : "an operation moved into a vector";
  if (a.uses_from_integers > b.uses_from_integers)
    return "an address that loses its inttoptr";
  if (a.geps != b.geps || a.sunk_geps != b.sunk_geps)
    return kind_of_address(&a);
  if (b.index_bits > a.index_bits)
    return "a widened index";
  if (b.widest_comparison > a.widest_comparison)
    return "a widened comparison";
  return b.arithmetic_bits > a.arithmetic_bits ? "a widened operation" : "a rewritten value";
}

char *former_pair_cause(const Function *source, const Function *target) {
  char *repair = source->nodes.count <= MAX_REPAIRED_NODES ? cause_by_repair(source, target) : NULL;
  return repair ? repair : copy_string(kind_of_change(source, target));
}

char *former_cause(const Subject *subject, const SubjectResult *failure) {
  const CheckResult *check = &failure->check;
  if (failure->pass)
    return failure->former_cause ? copy_string(failure->former_cause) : NULL;
  if (!subject->options.kind->runs_pass || check->outcome.verdict != VERDICT_REFUTED)
    return NULL;
  char *phrase = former_pair_cause(check->before, check->after),
       *cause = format_string("%s: wrong code, %s", subject->options.pass, phrase);
  free(phrase);
  return cause;
}
