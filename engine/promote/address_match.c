// Address-mode matching: grows a mode while the target finds it legal, promoting exts that are in the way.
#include "engine/promote/address.h"

enum { MAX_DEPTH = 5, MAX_NESTING = 64 };

typedef struct {
  Mode mode;
  uint32_t folded_count;
} Backup;

static Backup back_up(const Matcher *m) { return (Backup){m->mode, m->folded->count}; }

static void restore(Matcher *m, const Backup *backup) {
  m->mode = backup->mode;
  m->folded->count = backup->folded_count;
}

Value current_value(const Function *f, Value v) {
  while (v && ir_node(f, v)->state == NODE_REMOVED)
    v = ir_node(f, v)->successor;
  return v;
}

Matcher matcher_for(Engine *e, Value access, IdList *folded) {
  const Operation *operation = ir_operation(e->f, access);
  uint32_t value_index = operation->op == OP_STORE ? 0 : 1; // an atomic update has its address first
  Type type =
      operation->op == OP_LOAD ? load_memory_type(operation) : ir_type(e->f, ir_operand(e->f, access, value_index));
  return (Matcher){.engine = e,
                   .access = access,
                   .accessed = {type, type_store_size(type)},
                   .may_reuse_step = true,
                   .folded = folded};
}

// Takes the mode if the target has it.
static bool accept(Matcher *m, Mode mode) {
  AddressShape shape = {mode.global ? ir_global(m->engine->f, mode.global) : NULL, mode.base != 0, mode.scale,
                        mode.offset};
  if (!target_address_legal(&m->engine->target, shape, m->accessed))
    return false;
  m->mode = mode;
  return true;
}

static bool add_product(int64_t *sum, int64_t a, int64_t b) {
  int64_t product;
  return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

// Arithmetic at another width wraps differently from the address.
static bool is_pointer_wide(const Matcher *m, Value v) {
  return ir_bits(m->engine->f, v) == m->engine->target.pointer_bits || PLANTED(m->engine, ADDR_NARROW_INDEX);
}

// As an index: cut or sign-extended to the width of a pointer.
static int64_t index_constant(const Function *f, Value v) {
  unsigned bits = f->module->pointer_bits;
  return (int64_t)bits_signed((Bits)ir_signed_immediate(f, v) & bits_mask(bits), bits);
}

static bool adds_constant(const Function *f, Value v) {
  return ir_is_placed(f, v) && ir_op(f, v) == OP_ADD && ir_is_int_constant(f, ir_operand(f, v, 1));
}

// The instruction that adds a constant to the phi on a back edge, or 0.
static Value induction_step(const Engine *e, Value phi) {
  const Function *f = e->f;
  if (ir_op(f, phi) != OP_PHI)
    return 0;
  for (uint32_t i = 0; i < ir_operand_count(f, phi); i += 2) {
    Value step = ir_operand(f, phi, i);
    if (adds_constant(f, step) && ir_operand(f, step, 0) == phi &&
        cfg_block_dominates(&e->cfg, ir_block(f, phi), ir_operand(f, phi, i + 1)))
      return step;
  }
  return 0;
}

static void refine_index(Matcher *m) {
  Engine *e = m->engine;
  const Function *f = e->f;
  Mode mode = m->mode;
  Value index = mode.index, step = induction_step(e, index), folded;
  CoveragePoint refinement;
  if (!is_pointer_wide(m, index))
    return;
  if (adds_constant(f, index) && induction_step(e, ir_operand(f, index, 0)) != index) {
    if (!add_product(&mode.offset, index_constant(f, ir_operand(f, index, 1)),
                     PLANTED(e, ADDR_UNSCALED_ADDEND) ? 1 : mode.scale))
      return;
    mode.index = ir_operand(f, index, 0);
    folded = index;
    refinement = COVER_ADDEND;
  } else if (step && m->may_reuse_step && mode.offset && !ir_flags(f, step) &&
             cfg_dominates(&e->cfg, step, m->access)) {
    // A wrap flag could make the step poison where the phi is not.
    if (!add_product(&mode.offset, index_constant(f, ir_operand(f, step, 1)),
                     PLANTED(e, ADDR_STEP_SIGN) ? mode.scale : -mode.scale))
      return;
    mode.index = folded = step;
    refinement = COVER_STEP;
  } else {
    return;
  }
  mode.inbounds = false;
  mode.refinements |= coverage_bit(refinement);
  if (!accept(m, mode))
    return;
  txn_reach(&e->txn, refinement);
  vec_push(m->folded, folded);
}

static bool match_value(Matcher *m, Value v, Place place);

static bool match_scaled(Matcher *m, Value v, int64_t scale, Place place) {
  if (scale == 1)
    return match_value(m, v, place);
  if (!scale)
    return true;
  Mode mode = m->mode;
  if ((mode.scale && current_value(m->engine->f, mode.index) != v) || !add_product(&mode.scale, scale, 1) ||
      mode.scale == INT64_MIN)
    return false;
  mode.index = mode.scale ? v : 0;
  mode.index_bits = ir_bits(m->engine->f, v);
  if (!accept(m, mode))
    return false;
  if (mode.scale)
    refine_index(m);
  return true;
}

static Place deeper(Place place) {
  place.depth++;
  return place;
}

static bool match_add(Matcher *m, Value add, Place place) {
  Engine *e = m->engine;
  Backup backup = back_up(m);
  RestorationPoint point = txn_point(&e->txn);
  uint32_t first =
      ir_is_int_constant(e->f, ir_operand(e->f, add, 0)) && !ir_is_int_constant(e->f, ir_operand(e->f, add, 1));
  for (uint32_t attempt = 0; attempt < 2; attempt++, first ^= 1) {
    m->mode.inbounds = false;
    if (match_value(m, ir_operand(e->f, add, first), deeper(place)) &&
        match_value(m, ir_operand(e->f, add, first ^ 1), deeper(place)))
      return true;
    restore(m, &backup);
    txn_rollback(&e->txn, point, attempt ? COVER_A2 : COVER_A1);
  }
  return false;
}

static bool match_product(Matcher *m, Value v, Place place) {
  const Function *f = m->engine->f;
  Value factor = ir_operand(f, v, 1);
  if (!ir_is_int_constant(f, factor) ||
      (ir_op(f, v) == OP_SHL && ir_immediate(f, factor) >= MIN(ir_bits(f, v), 64) - 1))
    return false;
  m->mode.inbounds = false;
  return match_scaled(m, ir_operand(f, v, 0),
                      ir_op(f, v) == OP_SHL ? (int64_t)1 << ir_index(f, factor) : index_constant(f, factor), place);
}

static bool take_base(Matcher *m, Value v, Place place) {
  if (m->mode.base)
    return false;
  m->mode.base = v;
  m->mode.base_bits = ir_bits(m->engine->f, v);
  m->mode.foreign_pointer |= place.in_integer && ir_type(m->engine->f, v).kind == TYPE_PTR;
  return true;
}

typedef struct {
  uint32_t variable; // the operand that is the one variable index, or 0
  int64_t stride, offset;
} GepParts;

static bool split_gep(const Engine *e, Value gep, GepParts *parts) {
  const Function *f = e->f;
  for (uint32_t i = 1; i < ir_operand_count(f, gep); i++) {
    GepStep step = gep_steps(ir_pool(f), ir_operation(f, gep))[i - 1];
    Value index = ir_operand(f, gep, i);
    if (PLANTED(e, ADDR_STRIDE_32))
      step.bytes = (uint32_t)step.bytes;
    if (step.bytes > bits_signed_max(f->module->pointer_bits))
      return false;
    if (ir_is_int_constant(f, index)) {
      if (!add_product(&parts->offset, (int64_t)step.bytes, step.is_field ? 1 : index_constant(f, index)))
        return false;
    } else if (step.bytes) {
      if (parts->variable)
        return false;
      parts->variable = i;
      parts->stride = (int64_t)step.bytes;
    }
  }
  return true;
}

static bool match_gep(Matcher *m, Value gep, Place place) {
  const Function *f = m->engine->f;
  GepParts parts = {0};
  if (!split_gep(m->engine, gep, &parts) || !add_product(&m->mode.offset, parts.offset, 1))
    return false;
  if (!(ir_flags(f, gep) & FLAG_INBOUNDS) && !PLANTED(m->engine, ADDR_KEEPS_INBOUNDS))
    m->mode.inbounds = false;
  Backup backup = back_up(m);
  bool pointer_matches = match_value(m, ir_operand(f, gep, 0), deeper(place));
  if (!parts.variable)
    return pointer_matches;
  if (!pointer_matches && !take_base(m, ir_operand(f, gep, 0), place))
    return false;
  if (match_scaled(m, ir_operand(f, gep, parts.variable), parts.stride, place))
    return true;
  restore(m, &backup);
  return take_base(m, ir_operand(f, gep, 0), place) &&
         match_scaled(m, ir_operand(f, gep, parts.variable), parts.stride, place);
}

static bool match_ext(Matcher *m, Value ext, Place place) {
  Engine *e = m->engine;
  CoveragePoint rule = ext_rule_for(e, ext);
  if (rule == COVER_NONE)
    return false;
  RestorationPoint point = txn_point(&e->txn);
  uint32_t folded_before = m->folded->count;
  unsigned old_cost = !target_ext_free(&e->target, e->f, ext);
  Step step = ext_apply_rule(e, ext, rule);
  if (match_value(m, step.result, place)) {
    old_cost += m->folded->count - folded_before;
    if (e->stress || step.cost < old_cost ||
        (step.cost == old_cost && target_operation_legal(&e->target, e->f, step.result)))
      return true;
  }
  txn_rollback(&e->txn, point, COVER_A3);
  return false;
}

static bool match_operation(Matcher *m, Value v, Place place) {
  const Function *f = m->engine->f;
  if (place.depth >= MAX_DEPTH || ++place.nesting > MAX_NESTING || m->engine->txn.stopped)
    return false;
  if (opcode_is_ext(ir_op(f, v)))
    return match_ext(m, v, place);
  if (ir_type(f, v).kind != TYPE_PTR && !is_pointer_wide(m, v))
    return false;
  switch (ir_op(f, v)) {
  case OP_PTRTOINT:
    place.in_integer = true;
    return type_is_default_pointer(ir_type(f, ir_operand(f, v, 0))) && match_value(m, ir_operand(f, v, 0), place);
  case OP_INTTOPTR:
    m->mode.from_integer |= !place.in_integer;
    return is_pointer_wide(m, ir_operand(f, v, 0)) && match_value(m, ir_operand(f, v, 0), place);
  case OP_BITCAST: return ir_type(f, v).kind == TYPE_PTR && match_value(m, ir_operand(f, v, 0), place);
  case OP_ADD: return match_add(m, v, place);
  case OP_MUL:
  case OP_SHL: return match_product(m, v, place);
  case OP_GEP: return match_gep(m, v, place);
  default: return false;
  }
}

static bool fold(Matcher *m, Value v, RestorationPoint point, Place place) {
  Engine *e = m->engine;
  Backup backup = back_up(m);
  bool is_ext = opcode_is_ext(ir_op(e->f, v)), is_constant = ir_is_constant(e->f, v);
  bool matches = match_operation(m, v, place);
  if (matches && (is_ext || is_constant))
    return true;
  if (matches && (ir_use_count(e->f, v) == 1 || shared_fold_pays(m, v, &backup.mode))) {
    vec_push(m->folded, v);
    return true;
  }
  restore(m, &backup);
  if (matches || is_constant)
    txn_rollback(&e->txn, point, COVER_A4);
  return false;
}

static bool take_slot(Matcher *m, Value v, Place place) {
  Mode before = m->mode;
  if (take_base(m, v, place) && accept(m, m->mode))
    return true;
  m->mode = before;
  if (before.scale)
    return false;
  before.scale = 1;
  before.index = v;
  before.index_bits = ir_bits(m->engine->f, v);
  before.foreign_pointer |= place.in_integer && ir_type(m->engine->f, v).kind == TYPE_PTR;
  return accept(m, before);
}

static bool match_value(Matcher *m, Value v, Place place) {
  Engine *e = m->engine;
  RestorationPoint point = txn_point(&e->txn);
  Mode mode = m->mode;
  if (ir_op(e->f, v) == OP_CONSTANT) {
    if (!ir_immediate(e->f, v) && ir_type(e->f, v).kind == TYPE_PTR)
      return true;
    if (add_product(&mode.offset, index_constant(e->f, v), 1) && accept(m, mode))
      return true;
  } else if (ir_op(e->f, v) == OP_GLOBAL) {
    mode.global = v;
    mode.foreign_pointer |= place.in_integer;
    if (!m->mode.global && accept(m, mode))
      return true;
  } else if (ir_operand_count(e->f, v) && fold(m, v, point, place)) {
    return true;
  }
  if (take_slot(m, v, place))
    return true;
  txn_rollback(&e->txn, point, COVER_A4);
  return false;
}

bool match_address(Matcher *m, Value address) {
  m->mode = (Mode){.inbounds = true};
  return match_value(m, address, (Place){0});
}
