#include "smt/refine/spell.h"

#include "engine/ir/print.h"

enum { MAX_REPEATED_LENGTH = 100 };

static void add_head(Buffer *out, const Exprs *x, const ExprNode *node) {
  const Operation *operation = &node->operation;
  if (node->role == ROLE_RESTRICTION || node->role == ROLE_DEFINED) {
    buffer_add(out, node->role == ROLE_DEFINED ? "noundef" : "with_attributes");
    return;
  }
  buffer_printf(out, "%s%s ", node->role == ROLE_SAFE ? "safe " : "", opcode_table[operation->op].spelling);
  print_flags(out, operation->flags);
  if (operation->op == OP_ICMP)
    buffer_add(out, predicate_spellings[operation->variant]);
  else if (operation->op == OP_GEP && node->count == 2)
    buffer_printf(out, "[%llu x i8]", (unsigned long long)gep_steps(x->context->pool, operation)->bytes);
  else
    ir_print_type(out, x->context->pool, operation->type);
}

// Its operands have their texts.
static char *spell_node(const Speller *speller, Expr e) {
  const Exprs *x = speller->exprs;
  const ExprNode *node = expr_node(x, e);
  const Function *source = x->context->functions[SOURCE];
  Buffer out = {0};
  if (e - speller->first_argument < source->arguments.count) {
    ir_print_name(&out, source, source->arguments.items[e - speller->first_argument]);
  } else if (node->role == ROLE_LEAF) {
    buffer_printf(&out, "u%u", e);
  } else if (node->operation.op == OP_CONSTANT) {
    unsigned bits = MAX(node->operation.type.bits, 2); // so that true is 1
    buffer_add_signed(&out, bits_signed(node->operation.immediate, bits));
  } else {
    add_head(&out, x, node);
    for (uint32_t i = 0; i < node->count; i++)
      buffer_printf(&out, "%s%s%s", i ? ", " : " (", speller->texts.items[expr_operand(x, e, i)],
                    i + 1 == node->count ? ")" : "");
  }
  if (out.count > MAX_REPEATED_LENGTH) {
    buffer_printf(speller->definitions, "  let t%u = %s\n", e, out.items);
    out.count = 0;
    buffer_printf(&out, "t%u", e);
  }
  return buffer_release(&out);
}

const char *spell(Speller *speller, Expr e) {
  IdList waiting = {0};
  vec_extend(&speller->texts, speller->exprs->nodes.count);
  vec_push(&waiting, e);
  while (waiting.count) {
    Expr top = vec_last(&waiting);
    uint32_t height = waiting.count;
    for (uint32_t i = 0; i < expr_node(speller->exprs, top)->count; i++)
      if (!speller->texts.items[expr_operand(speller->exprs, top, i)])
        vec_push(&waiting, expr_operand(speller->exprs, top, i));
    if (waiting.count != height)
      continue;
    waiting.count--;
    if (!speller->texts.items[top])
      speller->texts.items[top] = spell_node(speller, top);
  }
  vec_free(&waiting);
  return speller->texts.items[e];
}

void speller_free(Speller *speller) { string_list_free(&speller->texts); }
