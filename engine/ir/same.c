#include "engine/ir/same.h"

typedef struct {
  const Function *a, *b;
  Value *partners; // by value of `a`
} Pairing;

static Value labelled_block(const Function *f, Value label) {
  VEC_EACH (block, &f->blocks)
    if (strcmp(ir_text(f, ir_node(f, *block)->spelling.name), ir_text(f, ir_operation(f, label)->detail) + 1) == 0)
      return *block;
  return 0;
}

static bool same_value(const Pairing *p, Value v, Value w);

static bool same_node(const Pairing *p, Value v, Value w) {
  Operation left = *ir_operation(p->a, v), right = *ir_operation(p->b, w);
  if (left.op == OP_GLOBAL && right.op == OP_GLOBAL)
    return ir_global(p->a, v)->is_label && ir_global(p->b, w)->is_label
               ? p->partners[labelled_block(p->a, v)] == labelled_block(p->b, w)
               : left.detail == right.detail;
  bool same = operation_equal(&left, &right) && ir_operand_count(p->a, v) == ir_operand_count(p->b, w);
  for (uint32_t i = 0; same && i < ir_operand_count(p->a, v); i++)
    same = ir_use(p->a, ir_slot(p->a, v, i))->attributes == ir_use(p->b, ir_slot(p->b, w, i))->attributes &&
           same_value(p, ir_operand(p->a, v, i), ir_operand(p->b, w, i));
  return same;
}

static bool same_value(const Pairing *p, Value v, Value w) {
  return ir_is_constant(p->a, v) ? same_node(p, v, w) : p->partners[v] == w;
}

static bool pair_up(const Pairing *p) {
  for (uint32_t i = 0; i < p->a->arguments.count; i++)
    p->partners[p->a->arguments.items[i]] = p->b->arguments.items[i];
  for (uint32_t i = 0; i < p->a->blocks.count; i++) {
    Value block = p->a->blocks.items[i], other = p->b->blocks.items[i], v = block, w = other;
    do {
      p->partners[v] = w;
      v = ir_next(p->a, v);
      w = ir_next(p->b, w);
    } while (v != block && w != other);
    if (v != block || w != other)
      return false;
  }
  return true;
}

// LLVM reads a loop's metadata only if all its latches agree, so those that agree on one side must on the other.
static bool same_latches(const Pairing *p) {
  Map firsts = {0};
  bool same = true;
  VEC_EACH (block, &p->a->blocks) {
    Value latch = ir_terminator(p->a, *block);
    if (!(ir_flags(p->a, latch) & FLAG_MUST_PROGRESS) && !ir_operation(p->a, latch)->attributes)
      continue;
    uint64_t own = key_pair(0, ir_node(p->a, latch)->spelling.debug),
             other = key_pair(1, ir_node(p->b, p->partners[latch])->spelling.debug);
    same &= map_get(&firsts, own) == map_get(&firsts, other);
    map_put(&firsts, own, latch);
    map_put(&firsts, other, latch);
  }
  map_free(&firsts);
  return same;
}

bool functions_same(const Function *a, const Function *b) {
  if (a->arguments.count != b->arguments.count || a->blocks.count != b->blocks.count ||
      !type_equal(a->return_type, b->return_type) || a->return_attributes != b->return_attributes ||
      a->unmodelled != b->unmodelled)
    return false;
  Pairing p = {a, b, NEW(Value, a->nodes.count)};
  bool same = pair_up(&p);
  for (Value v = 1; same && v < a->nodes.count; v++)
    same = !p.partners[v] || same_node(&p, v, p.partners[v]);
  same = same && same_latches(&p);
  free(p.partners);
  return same;
}
