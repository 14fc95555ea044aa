#include "smt/model/inference.h"

#include "engine/ir/cfg.h"
#include "engine/ir/token.h"
#include "smt/model/flow.h"

typedef bool (*InstructionTest)(const Function *f, Value v);

static bool every_instruction(const Function *f, InstructionTest holds) {
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_is_placed(f, v) && !holds(f, v))
      return false;
  return true;
}

static unsigned effects_of(const Function *f, Value v) { return ir_operation(f, v)->effects; }

static bool does_not_unwind(const Function *f, Value v) { return !(effects_of(f, v) & EFFECT_UNWINDS); }
static bool does_not_return(const Function *f, Value v) { return ir_op(f, v) != OP_RET; }

static bool does_not_free(const Function *f, Value v) {
  return !(effects_of(f, v) & EFFECT_FREES) || call_has_word(f, v, "nofree");
}

// A volatile access may trap.
static bool goes_on(const Function *f, Value v) {
  if ((effects_of(f, v) & EFFECT_CALL) && (effects_of(f, v) & EFFECT_ORDERED))
    return call_has_word(f, v, "willreturn");
  return !(ir_flags(f, v) & FLAG_VOLATILE) && !(effects_of(f, v) & EFFECT_STOPS);
}

static bool calls_declaration(const Function *f, Value v) {
  const char *name = strchr(ir_text(f, ir_operation(f, v)->detail), '@');
  uint32_t place =
      name ? map_get(&f->module->definition_places, pool_find(ir_pool(f), name, (size_t)(token_end(name) - name))) : 0;
  return place && f->module->definitions.items[place - 1].body == BODY_ELSEWHERE;
}

// A callee that is itself norecurse may still call this function again, and nocallback says nothing of a definition.
static bool does_not_call_back(const Function *f, Value v) {
  return !(effects_of(f, v) & (EFFECT_CALL | EFFECT_STOPS)) ||
         (call_has_word(f, v, "nocallback") && calls_declaration(f, v));
}

static bool does_not_synchronize(const Function *f, Value v) {
  if (ir_flags(f, v) & FLAGS_ACCESS) {
    const char *ordering = ir_text(f, ir_operation(f, v)->detail);
    return !(ir_flags(f, v) & FLAG_VOLATILE) && (ends_with(ordering, "unordered") || ends_with(ordering, "monotonic"));
  }
  return !(effects_of(f, v) & EFFECT_ORDERED) || operation_is_memory_intrinsic(ir_operation(f, v)) ||
         call_has_word(f, v, "nosync");
}

static bool has_cycle(const Function *f) {
  Cfg cfg;
  cfg_build(&cfg, f);
  bool found = cfg.has_cycle;
  cfg_free(&cfg);
  return found;
}

// Allocas and constants are always allowed. A pointer of unknown origin may be based on an argument, or not.
static void add_access(MemoryEffects *effects, const Function *f, Value pointer, unsigned kinds) {
  IdList roots = pointer_roots(f, pointer);
  VEC_EACH (root, &roots) {
    Opcode op = ir_op(f, *root);
    bool is_argument = op == OP_ARGUMENT && type_is_scalar_pointer(ir_type(f, *root));
    if (op == OP_ALLOCA || (op == OP_GLOBAL && ir_global(f, *root)->constant && kinds == MAY_READ))
      continue;
    if (op != OP_GLOBAL)
      effects->kinds[LOCATION_ARGUMENTS] |= (uint8_t)kinds;
    if (!is_argument) {
      effects->kinds[LOCATION_ERRNO] |= (uint8_t)kinds;
      effects->kinds[LOCATION_OTHER] |= (uint8_t)kinds;
    }
  }
  vec_free(&roots);
}

static void add_opaque(MemoryEffects *effects, const Function *f, Value v) {
  MemoryEffects own = instruction_memory_effects(f, v);
  for (Location location = LOCATION_ARGUMENTS + 1; location < LOCATION_COUNT; location++)
    effects->kinds[location] |= own.kinds[location];
  // The callee's other memory includes whatever an argument has been captured into.
  effects->kinds[LOCATION_ARGUMENTS] |= own.kinds[LOCATION_OTHER];
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    if (type_may_hold_pointer(ir_pool(f), ir_type(f, ir_operand(f, v, i))) && operand_access_kinds(f, v, i))
      add_access(effects, f, ir_operand(f, v, i), operand_access_kinds(f, v, i));
}

static MemoryEffects body_memory_effects(const Function *f) {
  MemoryEffects effects = {0};
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    if (ir_op(f, v) == OP_OPAQUE) {
      add_opaque(&effects, f, v);
    } else if (ir_address_slot(f, v)) {
      unsigned kinds = ir_op(f, v) == OP_LOAD ? MAY_READ : MAY_WRITE;
      add_access(&effects, f, ir_use(f, ir_address_slot(f, v))->value, does_not_synchronize(f, v) ? kinds : MAY_ACCESS);
      if (ir_flags(f, v) & FLAG_VOLATILE)
        effects.kinds[LOCATION_INACCESSIBLE] = MAY_ACCESS;
    }
  }
  return effects;
}

static bool is_not_atomic(const Function *f, Value v) { return !(ir_flags(f, v) & FLAGS_ACCESS); }

bool body_only_reads(const Function *f) {
  return memory_effects_within(body_memory_effects(f), memory_effects_stated("memory(read)")) &&
         every_instruction(f, is_not_atomic) && every_instruction(f, goes_on);
}

bool body_implies(const Function *f, const char *word) {
  static const struct {
    const char *name;
    InstructionTest holds;
  } rules[] = {{"nounwind", does_not_unwind},    {"noreturn", does_not_return},     {"nofree", does_not_free},
               {"nosync", does_not_synchronize}, {"norecurse", does_not_call_back}, {"nocallback", does_not_call_back}};
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (attribute_is(word, rules[i].name))
      return every_instruction(f, rules[i].holds);
  if (attribute_is(word, "willreturn") || attribute_is(word, "mustprogress"))
    return every_instruction(f, goes_on) && !has_cycle(f);
  return attribute_is(word, "memory") && memory_effects_within(body_memory_effects(f), memory_effects_stated(word));
}

static bool always_returns(const Function *f, Value argument) {
  VEC_EACH (block, &f->blocks)
    if (ir_op(f, ir_terminator(f, *block)) == OP_RET && ir_operand(f, ir_terminator(f, *block), 0) != argument)
      return false;
  return true;
}

bool body_implies_of_argument(const Function *f, Value argument, const char *word) {
  if (attribute_is(word, "returned"))
    return always_returns(f, argument);
  if (!type_is_scalar_pointer(ir_type(f, argument)))
    return false;
  if (attribute_is(word, "initializes"))
    return body_initializes(f, argument, word);
  Flow flow = flow_of(f, argument);
  flow_free(&flow);
  if (attribute_is(word, "captures"))
    return captures_within(flow.captures, captures_stated(word));
  if (attribute_is(word, "nofree"))
    return every_instruction(f, does_not_free);
  if (attribute_is(word, "readonly") || attribute_is(word, "writeonly"))
    return !(flow.access_kinds & (*word == 'r' ? MAY_WRITE : MAY_READ));
  return attribute_is(word, "readnone") && !flow.access_kinds;
}
