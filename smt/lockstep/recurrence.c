#include "smt/lockstep/recurrence.h"

enum { MAX_INVARIANT_DEPTH = 6, MAX_CHAIN = 64 };

static bool is_invariant(const Loops *loops, Value header, Value v, unsigned depth) {
  const Function *f = loops->cfg->function;
  if (!loop_defines(loops, header, v))
    return true;
  bool is = depth < MAX_INVARIANT_DEPTH && (ir_is_pure(f, v) || opcode_is_division(ir_op(f, v)));
  for (uint32_t i = 0; is && i < ir_operand_count(f, v); i++)
    is = is_invariant(loops, header, ir_operand(f, v, i), depth + 1);
  return is;
}

bool is_loop_invariant(const Loops *loops, Value header, Value v) { return is_invariant(loops, header, v, 0); }

static bool add_term(const Loops *loops, Recurrence *r, Value v, Bits factor) {
  const Function *f = loops->cfg->function;
  if (ir_is_int_constant(f, v)) {
    r->constant += factor * (Bits)ir_signed_immediate(f, v);
    return true;
  }
  if (r->term_count == MAX_STEP_TERMS || !is_loop_invariant(loops, ir_block(f, r->phi), v))
    return false;
  r->terms[r->term_count++] = (StepTerm){v, factor};
  return true;
}

static bool same_step(const Recurrence *a, const Recurrence *b) {
  bool same = a->constant == b->constant && a->term_count == b->term_count;
  for (unsigned i = 0; same && i < a->term_count; i++)
    same = a->terms[i].value == b->terms[i].value && a->terms[i].factor == b->terms[i].factor;
  return same;
}

static bool walk_back(const Loops *loops, Recurrence *r, Value v, unsigned *budget);

// Every way into the phi from inside the loop must have moved as far.
static bool walk_through_phi(const Loops *loops, Recurrence *r, Value phi, unsigned *budget) {
  const Function *f = loops->cfg->function;
  Recurrence before = *r;
  bool is_first = true;
  for (uint32_t i = 0; i < ir_operand_count(f, phi); i += 2) {
    Recurrence way = before;
    if (!loop_contains(loops, ir_block(f, r->phi), ir_operand(f, phi, i + 1)))
      continue;
    if (!walk_back(loops, &way, ir_operand(f, phi, i), budget) || (!is_first && !same_step(r, &way)))
      return false;
    way.flags &= r->flags;
    *r = way;
    is_first = false;
  }
  return !is_first;
}

static bool walk_back(const Loops *loops, Recurrence *r, Value v, unsigned *budget) {
  const Function *f = loops->cfg->function;
  Value header = ir_block(f, r->phi);
  if (v == r->phi)
    return true;
  if (!*budget || !loop_defines(loops, header, v))
    return false;
  --*budget;
  Opcode op = ir_op(f, v);
  if (op == OP_PHI)
    return ir_block(f, v) != header && walk_through_phi(loops, r, v, budget);
  if (op == OP_GEP) {
    r->flags &= ir_flags(f, v);
    for (uint32_t i = 1; i < ir_operand_count(f, v); i++) {
      GepStep step = gep_steps(ir_pool(f), ir_operation(f, v))[i - 1];
      r->constant += step.is_field ? step.bytes : 0;
      if (!step.is_field && !add_term(loops, r, ir_operand(f, v, i), step.bytes))
        return false;
    }
    return walk_back(loops, r, ir_operand(f, v, 0), budget);
  }
  if (op != OP_ADD && op != OP_SUB && (op != OP_OR || !(ir_flags(f, v) & FLAG_DISJOINT)))
    return false;
  r->flags &= op == OP_OR ? FLAGS_WRAP : ir_flags(f, v) & (op == OP_SUB ? FLAG_NSW : FLAGS_WRAP);
  unsigned moving = op != OP_SUB && is_loop_invariant(loops, header, ir_operand(f, v, 0));
  return add_term(loops, r, ir_operand(f, v, 1 - moving), op == OP_SUB ? ~(Bits)0 : 1) &&
         walk_back(loops, r, ir_operand(f, v, moving), budget);
}

Recurrences find_recurrences(const Loops *loops, Value header) {
  const Function *f = loops->cfg->function;
  Recurrences found = {0};
  for (Value phi = ir_next(f, header); ir_op(f, phi) == OP_PHI; phi = ir_next(f, phi)) {
    Recurrence r = {.phi = phi, .flags = FLAGS_WRAP | FLAGS_GEP};
    if ((type_is_scalar_int(ir_type(f, phi)) || type_is_scalar_pointer(ir_type(f, phi))) &&
        walk_through_phi(loops, &r, phi, &(unsigned){MAX_CHAIN}))
      vec_push(&found, r);
  }
  return found;
}
