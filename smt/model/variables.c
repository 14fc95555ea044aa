#include "smt/model/variables.h"

#include "engine/ir/cfg.h"

enum { MAX_VARIABLES_IN_ALLOCA = 256 };

typedef struct {
  Value alloca;
  uint64_t offset;
  Type type;
} Variable;

typedef struct {
  Function *f;
  Cfg cfg;
  VEC(Variable) variables; // those of one alloca are neighbours
  Map variable_of;         // by load and store: 1 + its place
  IdList doomed;           // the allocas, and all that uses their addresses, users last
  Map defines, values;     // by block and variable
  IdList *live_in;         // by block index
  IdList phis, phi_variables;
} Promotion;

static bool is_marker(const Function *f, Value v) {
  return operation_calls(ir_operation(f, v), CALL_LIFETIME_START) ||
         operation_calls(ir_operation(f, v), CALL_LIFETIME_END);
}

// Only forward steps that stay inside, which no flag makes poison.
static bool step_forward(const Function *f, Value gep, uint64_t size, uint64_t *offset) {
  for (uint32_t i = 1; i < ir_operand_count(f, gep); i++) {
    GepStep step = gep_steps(ir_pool(f), ir_operation(f, gep))[i - 1];
    Value index = ir_operand(f, gep, i);
    if (!ir_is_int_constant(f, index) || ir_signed_immediate(f, index) < 0 || ir_immediate(f, index) > UINT32_MAX ||
        step.bytes > UINT32_MAX)
      return false;
    *offset += step.is_field ? step.bytes : step.bytes * (uint64_t)ir_immediate(f, index);
    if (*offset > size)
      return false;
  }
  return type_is_scalar_pointer(ir_type(f, gep)) && !ir_operation(f, gep)->attributes;
}

// What only makes the access undefined can be forgotten. What makes its value poison cannot.
static bool is_plain_access(const Function *f, Value v) {
  const Operation *access = ir_operation(f, v);
  const Attributes *attributes = ir_attributes(f, v);
  Type type = ir_accessed_type(f, v);
  return (access->op == OP_LOAD || access->op == OP_STORE) && !access->flags && !access->variant && !access->effects &&
         type.kind < TYPE_AGGREGATE && !(type.lanes && type.bits % 8) && !attributes->abi &&
         (!attributes_restrict(attributes) || attributes->noundef);
}

static bool reinterprets(Type a, Type b) {
  return a.kind != TYPE_PTR && b.kind != TYPE_PTR && a.bits % 8 == 0 && b.bits % 8 == 0 &&
         type_total_bits(a) == type_total_bits(b);
}

// A byte that is poison spoils the lane that it is in, so a variable keeps the type that has the narrowest lanes.
static bool add_access(Promotion *p, uint32_t first, Variable wanted, Value access) {
  for (uint32_t i = first; i < p->variables.count; i++) {
    Variable *known = &p->variables.items[i];
    if (known->offset >= wanted.offset + type_store_size(wanted.type) ||
        wanted.offset >= known->offset + type_store_size(known->type))
      continue;
    if (known->offset != wanted.offset ||
        (!type_equal(known->type, wanted.type) &&
         (!reinterprets(known->type, wanted.type) ||
          MAX(known->type.bits, wanted.type.bits) % MIN(known->type.bits, wanted.type.bits))))
      return false;
    known->type = wanted.type.bits < known->type.bits ? wanted.type : known->type;
    map_put(&p->variable_of, access, i + 1);
    return true;
  }
  vec_push(&p->variables, wanted);
  map_put(&p->variable_of, access, p->variables.count);
  return p->variables.count - first <= MAX_VARIABLES_IN_ALLOCA;
}

static bool add_alloca(Promotion *p, const Function *f, Value alloca) {
  if (!ir_is_static_alloca(f, alloca) || ir_immediate(f, ir_operand(f, alloca, 0)) != 1 ||
      ir_operation(f, alloca)->size > UINT32_MAX || ir_operation(f, alloca)->attributes)
    return false;
  uint64_t size = ir_operation(f, alloca)->size;
  uint32_t first_variable = p->variables.count, first = p->doomed.count;
  Map offsets = {0};
  bool is_simple = true;
  vec_push(&p->doomed, alloca);
  for (uint32_t i = first; is_simple && i < p->doomed.count; i++) {
    Value pointer = p->doomed.items[i];
    if (pointer != alloca && ir_op(f, pointer) != OP_GEP)
      continue;
    IR_EACH_USE (use, f, pointer) {
      Value user = ir_user(f, use);
      uint64_t offset = map_get(&offsets, pointer);
      vec_push(&p->doomed, user);
      if (ir_op(f, user) == OP_GEP)
        is_simple &= step_forward(f, user, size, &offset);
      else if (is_marker(f, user))
        is_simple &= pointer == alloca && ir_operand_count(f, user) == 1 && ir_op(f, ir_next(f, user)) != OP_BLOCK;
      else
        is_simple = is_simple && use == ir_address_slot(f, user) && is_plain_access(f, user) &&
                    offset + type_store_size(ir_accessed_type(f, user)) <= size &&
                    add_access(p, first_variable, (Variable){alloca, offset, ir_accessed_type(f, user)}, user);
      if (offset)
        map_put(&offsets, user, (uint32_t)offset);
    }
  }
  map_free(&offsets);
  while (!is_simple && p->doomed.count > first) {
    Value user = vec_pop(&p->doomed);
    if (map_get(&p->variable_of, user) > first_variable) // it may store this address in an earlier variable
      map_put(&p->variable_of, user, 0);
  }
  p->variables.count = is_simple ? p->variables.count : first_variable;
  return is_simple;
}

static void promotion_free(Promotion *p) {
  vec_free(&p->variables);
  map_free(&p->variable_of);
  vec_free(&p->doomed);
  map_free(&p->defines);
  map_free(&p->values);
  vec_free(&p->phis);
  vec_free(&p->phi_variables);
}

bool has_variables(const Function *f) {
  Promotion p = {0};
  bool has = false;
  IR_EACH_INSTRUCTION (v, f, f->blocks.items[0])
    has = has || add_alloca(&p, f, v);
  promotion_free(&p);
  return has && !ir_has_trait(f, CONTROL_DEPENDENT); // a call that returns twice is an edge that no phi could have
}

// The variables that an instruction sets lie from `first` up to the result.
static uint32_t variables_set(const Promotion *p, Value v, uint32_t *first) {
  uint32_t end = ir_op(p->f, v) == OP_STORE ? map_get(&p->variable_of, v) : 0;
  *first = end ? end - 1 : 0;
  for (uint32_t i = is_marker(p->f, v) ? p->variables.count : 0; i--;) {
    if (p->variables.items[i].alloca != ir_operand(p->f, v, 0))
      continue;
    *first = i;
    end = MAX(end, i + 1);
  }
  return end;
}

static void find_live_variables(Promotion *p) {
  const Function *f = p->f;
  IdList pending = {0}; // of a block and a variable, in turn
  Map seen = {0};
  VEC_EACH (block, &p->cfg.order) {
    IR_EACH_INSTRUCTION (v, f, *block) {
      uint32_t first, loaded = ir_op(f, v) == OP_LOAD ? map_get(&p->variable_of, v) : 0;
      for (uint32_t end = variables_set(p, v, &first); first < end; first++)
        map_add(&p->defines, key_pair(*block, first));
      if (!loaded || map_get(&p->defines, key_pair(*block, loaded - 1)))
        continue;
      vec_push(&pending, *block);
      vec_push(&pending, loaded - 1);
    }
  }
  while (pending.count) {
    uint32_t variable = vec_pop(&pending), block = vec_pop(&pending);
    if (!map_add(&seen, key_pair(block, variable)))
      continue;
    vec_push(&p->live_in[ir_index(f, block)], variable);
    VEC_EACH (from, &cfg_block(&p->cfg, block)->predecessors) {
      if (!cfg_reachable(&p->cfg, *from) || map_get(&p->defines, key_pair(*from, variable)))
        continue;
      vec_push(&pending, *from);
      vec_push(&pending, variable);
    }
  }
  vec_free(&pending);
  map_free(&seen);
}

static Value value_on_entry(Promotion *p, Value block, uint32_t variable) {
  const IdList *predecessors = &cfg_block(&p->cfg, block)->predecessors;
  Variable own = p->variables.items[variable];
  if (!predecessors->count)
    return ir_starts_dead(p->f, own.alloca) ? ir_poison(p->f, own.type) : ir_undef(p->f, own.type);
  if (predecessors->count == 1)
    return map_get(&p->values, key_pair(predecessors->items[0], variable));
  Value phi = ir_create(p->f, operation_of(OP_PHI, own.type), NULL, 2 * predecessors->count);
  ir_link_after(p->f, phi, block);
  vec_push(&p->phis, phi);
  vec_push(&p->phi_variables, variable);
  return phi;
}

static Value as_type(Function *f, Value value, Type type, Value before) {
  if (type_equal(ir_type(f, value), type))
    return value;
  Value cast = ir_create(f, operation_of(OP_BITCAST, type), &value, 1);
  ir_link_after(f, cast, ir_previous(f, before));
  return cast;
}

static Value value_set(Promotion *p, Value v, Type type) {
  if (ir_op(p->f, v) == OP_STORE)
    return as_type(p->f, ir_operand(p->f, v, 0), type, v);
  return operation_calls(ir_operation(p->f, v), CALL_LIFETIME_END) ? ir_poison(p->f, type) : ir_undef(p->f, type);
}

static void rename_block(Promotion *p, Value block) {
  Function *f = p->f;
  VEC_EACH (variable, &p->live_in[ir_index(f, block)])
    map_put(&p->values, key_pair(block, *variable), value_on_entry(p, block, *variable));
  IR_EACH_INSTRUCTION (v, f, block) {
    uint32_t first, loaded = ir_op(f, v) == OP_LOAD ? map_get(&p->variable_of, v) : 0;
    for (uint32_t end = variables_set(p, v, &first); first < end; first++)
      map_put(&p->values, key_pair(block, first), value_set(p, v, p->variables.items[first].type));
    if (loaded)
      ir_replace_uses(f, v, as_type(f, map_get(&p->values, key_pair(block, loaded - 1)), ir_type(f, v), v));
  }
}

static void fill_phi(Promotion *p, Value phi, uint32_t variable) {
  Function *f = p->f;
  uint32_t slot = 0;
  VEC_EACH (from, &cfg_block(&p->cfg, ir_block(f, phi))->predecessors) {
    Value incoming = cfg_reachable(&p->cfg, *from) ? map_get(&p->values, key_pair(*from, variable)) : phi;
    ir_set_operand(f, ir_slot(f, phi, slot++), incoming);
    ir_set_operand(f, ir_slot(f, phi, slot++), *from);
  }
}

// The one value that the phi can have, or 0. An undef may as well be a number that is known to be defined.
static Value only_incoming(const Function *f, Value phi) {
  Value only = 0, undef = 0;
  for (uint32_t i = 0; i < ir_operand_count(f, phi); i += 2) {
    Value incoming = ir_operand(f, phi, i);
    if (ir_op(f, incoming) == OP_UNDEF)
      undef = incoming;
    else if (only && incoming != only && incoming != phi)
      return 0;
    else if (incoming != phi)
      only = incoming;
  }
  if (!only || !undef)
    return only ? only : undef;
  bool is_defined =
      ir_op(f, only) == OP_CONSTANT ||
      (ir_op(f, only) == OP_ARGUMENT && ir_attributes(f, only)->noundef && ir_type(f, only).kind != TYPE_PTR);
  return is_defined ? only : 0;
}

static void remove_trivial_phis(Promotion *p) {
  Function *f = p->f;
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (phi, &p->phis) {
      Value only = ir_is_placed(f, *phi) ? only_incoming(f, *phi) : 0;
      if (!only)
        continue;
      ir_replace_uses(f, *phi, only);
      ir_erase(f, *phi);
      changed = true;
    }
  }
}

Function *with_variables_promoted(const Function *original) {
  Function *f = function_clone(original);
  Promotion p = {.f = f, .live_in = NEW(IdList, f->blocks.count)};
  IR_EACH_INSTRUCTION (v, f, f->blocks.items[0])
    add_alloca(&p, f, v);
  cfg_build(&p.cfg, f);
  find_live_variables(&p);
  VEC_EACH (block, &p.cfg.order)
    rename_block(&p, *block);
  for (uint32_t i = 0; i < p.phis.count; i++)
    fill_phi(&p, p.phis.items[i], p.phi_variables.items[i]);
  remove_trivial_phis(&p);
  while (p.doomed.count) {
    Value v = vec_pop(&p.doomed);
    if (ir_use_count(f, v)) // in code that is never reached
      ir_replace_uses(f, v, ir_poison(f, ir_type(f, v)));
    ir_erase(f, v);
  }
  for (uint32_t i = 0; i < f->blocks.count; i++)
    vec_free(&p.live_in[i]);
  free(p.live_in);
  cfg_free(&p.cfg);
  promotion_free(&p);
  return f;
}
