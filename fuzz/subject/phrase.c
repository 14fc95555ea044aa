#include "fuzz/subject/phrase.h"

// LLVM handles the two of a family in one place, so a fault in one is a fault in both.
static const char *family_of(Opcode op) {
  if (op == OP_ADD || op == OP_SUB)
    return "add/sub";
  if (opcode_is_division(op))
    return opcode_is_signed_division(op) ? "sdiv/srem" : "udiv/urem";
  return opcode_table[op].spelling;
}

void phrase_add_opcode(Buffer *out, const Function *f, Value v) {
  Opcode op = ir_op(f, v);
  if (op == OP_ARGUMENT)
    buffer_add(out, "a value");
  else if (ir_is_constant(f, v) && op != OP_UNDEF && op != OP_POISON)
    buffer_add(out, "a constant");
  else if (opcode_table[op].form == FORM_OVERFLOW)
    buffer_printf(out, "%s.with.overflow", family_of(opcode_table[op].base));
  else if (op == OP_OPAQUE && (ir_operation(f, v)->effects & EFFECT_CALL))
    buffer_add(out, "call");
  else
    buffer_add(out, family_of(op));
}

void phrase_add_flags(Buffer *out, unsigned flags) {
  static const struct {
    Flag flag;
    const char *word;
  } words[] = {{FLAG_INBOUNDS, "inbounds"}, {FLAG_NUSW, "nusw"},         {FLAG_NUW, "nuw"},
               {FLAG_NSW, "nsw"},           {FLAG_EXACT, "exact"},       {FLAG_DISJOINT, "disjoint"},
               {FLAG_NNEG, "nneg"},         {FLAG_SAMESIGN, "samesign"}, {FLAG_EDGE_POISON, "with poison at its edge"},
               {FLAG_NNAN, "nnan"},         {FLAG_NINF, "ninf"}};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if ((flags & words[i].flag) && !(words[i].flag == FLAG_NUSW && (flags & FLAG_INBOUNDS)))
      buffer_printf(out, " %s", words[i].word);
}

static void note_opcode(StringList *words, const Function *f, Value v) {
  Buffer word = {0};
  phrase_add_opcode(&word, f, v);
  vec_push(words, buffer_release(&word));
}

// In alphabetical order, each once. Frees the list.
static void add_words(Buffer *out, StringList *words) {
  string_list_sort(words);
  for (uint32_t i = 0; i < words->count; i++)
    if (!i || strcmp(words->items[i], words->items[i - 1]) != 0)
      buffer_printf(out, "%s%s", i ? " and " : "", words->items[i]);
  string_list_free(words);
}

void phrase_add_expression(Buffer *out, const Function *f, Value v, const Value *counterparts) {
  StringList operands = {0};
  phrase_add_opcode(out, f, v);
  for (uint32_t i = 0; ir_is_placed(f, v) && i < ir_operand_count(f, v); i++) {
    Value operand = ir_operand(f, v, i);
    if (ir_is_placed(f, operand) && !counterparts[operand])
      note_opcode(&operands, f, operand);
  }
  buffer_add(out, operands.count ? " of " : "");
  add_words(out, &operands);
}

// That of the values that it works on.
static Type working_type(const Function *f, Value v) {
  bool by_operand = ir_op(f, v) == OP_ICMP || ir_op(f, v) == OP_STORE || ir_op(f, v) == OP_SWITCH;
  return ir_type(f, by_operand ? ir_operand(f, v, 0) : v);
}

void phrase_add_contrast(Buffer *out, const Counterparts *c, Value from, Value to) {
  if (ir_op(c->source, from) != ir_op(c->target, to) || !ir_is_placed(c->target, to))
    return;
  const Operation *old = ir_operation(c->source, from), *new = ir_operation(c->target, to);
  Type old_type = working_type(c->source, from), new_type = working_type(c->target, to);
  if (new_type.lanes && !old_type.lanes)
    buffer_add(out, "a vector ");
  else if (type_total_bits(new_type) != type_total_bits(old_type))
    buffer_add(out, type_total_bits(new_type) > type_total_bits(old_type) ? "a wider " : "a narrower ");
  else if (new->align_log2 > old->align_log2)
    buffer_add(out, "a more aligned ");
  else if (new->attributes != old->attributes)
    buffer_add(out, "a differently annotated ");
  else
    buffer_add(out, "another ");
}

void phrase_add_unmatched(Buffer *out, const Function *f, const Value *counterparts) {
  StringList words = {0};
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_is_placed(f, v) && !counterparts[v] && ir_op(f, v) != OP_JUMP)
      note_opcode(&words, f, v);
  buffer_add(out, words.count ? "" : "nothing");
  add_words(out, &words);
}
