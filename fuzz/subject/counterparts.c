// Each round gives the unmatched instructions of both sides a key, and matches the n-th with a key to the n-th.
#include "fuzz/subject/counterparts.h"

#include <ctype.h>

// `keys` has those of the values that come earlier. A key of 0 matches nothing.
typedef uint64_t (*KeyOf)(const Function *f, Value v, const uint64_t *keys);

bool has_own_name(const Function *f, Value v) {
  char first = *ir_text(f, ir_node(f, v)->spelling.name);
  return first && !isdigit((unsigned char)first) && !ir_node(f, v)->name_is_hint;
}

static uint64_t mix(uint64_t first, uint64_t second) {
  return hash_bytes((uint64_t[]){first, second}, 2 * sizeof first);
}

static uint64_t by_name(const Function *f, Value v, const uint64_t *keys) {
  (void)keys;
  return has_own_name(f, v) ? ir_node(f, v)->spelling.name : 0;
}

static uint64_t by_expression(const Function *f, Value v, const uint64_t *keys) {
  Operation operation = *ir_operation(f, v);
  operation.flags = 0;
  uint64_t key = hash_bytes(&operation, sizeof operation);
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
    Value operand = ir_operand(f, v, i);
    bool is_leaf = ir_is_constant(f, operand) || ir_op(f, operand) == OP_ARGUMENT;
    key = mix(key, is_leaf ? by_expression(f, operand, keys) : keys[operand]);
  }
  return key;
}

// Passes seldom add, drop or reorder what has an effect.
static uint64_t by_effect(const Function *f, Value v, const uint64_t *keys) {
  (void)keys;
  return ir_is_pure(f, v) || ir_op(f, v) == OP_PHI ? 0 : ir_op(f, v);
}

// A block that is split keeps its name for the first half, so a terminator is told by where it leads.
static uint64_t by_effect_and_block(const Function *f, Value v, const uint64_t *keys) {
  bool leads_on = ir_op(f, v) == OP_BRANCH || ir_op(f, v) == OP_SWITCH;
  uint64_t effect = by_effect(f, v, keys), block = by_name(f, leads_on ? ir_operand(f, v, 1) : ir_block(f, v), keys);
  return effect && block ? mix(effect, block) : 0;
}

typedef struct {
  uint64_t *keys;
  Map counts, values; // by key; by key and ordinal
} Keyed;

static Keyed key_unmatched(const Function *f, const Value *matches, KeyOf key_of) {
  Keyed keyed = {.keys = NEW(uint64_t, f->nodes.count)};
  VEC_EACH (block, &f->blocks) {
    IR_EACH_INSTRUCTION (v, f, *block) {
      uint64_t key = keyed.keys[v] = key_of(f, v, keyed.keys);
      if (!key || matches[v])
        continue;
      uint32_t nth = map_get(&keyed.counts, key) + 1;
      map_put(&keyed.counts, key, nth);
      map_put(&keyed.values, mix(key, nth), v);
    }
  }
  return keyed;
}

static void keyed_free(Keyed *keyed) {
  free(keyed->keys);
  map_free(&keyed->counts);
  map_free(&keyed->values);
}

static void match(Counterparts *c, KeyOf key_of) {
  Keyed source = key_unmatched(c->source, c->in_target, key_of),
        target = key_unmatched(c->target, c->in_source, key_of);
  for (Value v = 1; v < c->target->nodes.count; v++) {
    uint64_t key = target.keys[v];
    uint32_t count = key && !c->in_source[v] ? map_get(&target.counts, key) : 0;
    for (uint32_t nth = 1; count == map_get(&source.counts, key) && nth <= count; nth++) {
      Value old = map_get(&source.values, mix(key, nth)), new = map_get(&target.values, mix(key, nth));
      c->in_source[new] = old;
      c->in_target[old] = new;
    }
  }
  keyed_free(&source);
  keyed_free(&target);
}

Counterparts counterparts_find(const Function *source, const Function *target) {
  static const KeyOf rounds[] = {by_name, by_expression, by_effect, by_effect_and_block};
  Counterparts c = {source, target, NEW(Value, target->nodes.count), NEW(Value, source->nodes.count)};
  for (uint32_t i = 0; i < MIN(source->arguments.count, target->arguments.count); i++) {
    c.in_source[target->arguments.items[i]] = source->arguments.items[i];
    c.in_target[source->arguments.items[i]] = target->arguments.items[i];
  }
  for (size_t i = 0; i < COUNT_OF(rounds); i++)
    match(&c, rounds[i]);
  return c;
}

void counterparts_free(Counterparts *counterparts) {
  free(counterparts->in_source);
  free(counterparts->in_target);
}
