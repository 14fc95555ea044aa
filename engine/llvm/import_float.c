// Floating-point operations, and the environments in which they follow IEEE 754.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

// Of "denormal-fp-math" and its kind, the values that ask for nothing. The mode of results comes before that of
// operands.
static bool is_default_setting(const char *word, bool has_float_result) {
  const char *value = token_end(word), *end = token_end(value + 1);
  return starts_with(value, "=\"false\"") || starts_with(value, "=\"ieee\"") || starts_with(value, "=\"ieee,ieee\"") ||
         (!has_float_result && *value == '=' && starts_with(end - strlen(",ieee\""), ",ieee\""));
}

// The operations on bits alone do not depend on how subnormals are treated.
static bool has_default_environment(const Function *f, Opcode op, bool has_float_result) {
  const char *list = ir_text(f, f->settings), *word;
  bool is_on_bits = opcode_is_sign_operation(op) || op == OP_IS_FPCLASS;
  for (size_t length; (length = words_next(&list, &word));)
    if (attribute_is(word, "strictfp") ||
        ((attribute_traits(word) & MUST_MATCH) && memmem(word, length, "fp-math", strlen("fp-math")) &&
         !is_default_setting(word, has_float_result) && !(is_on_bits && starts_with(word, "\"denormal-"))))
      return false;
  return true;
}

// Other targets may make NaNs with payloads of their own.
static bool has_no_extra_nans(const Module *module) {
  static const char *const architectures[] = {"x86_64",  "i386", "i486",  "i586", "i686",
                                              "aarch64", "arm",  "thumb", "riscv"};
  bool is_known = !module->normal_triple;
  for (size_t i = 0; i < COUNT_OF(architectures); i++)
    is_known |= starts_with(pool_get(module->pool, module->normal_triple), architectures[i]);
  return is_known;
}

bool float_is_modelled(Importer *importer, const Draft *draft, Opcode op) {
  const Type types[] = {draft->operation.type, draft_operand_type(importer, draft, 0)};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (types[i].kind != TYPE_INT && !type_is_ieee(importer->module->pool, types[i]) &&
        !(types[i].kind == TYPE_FLOAT && opcode_is_sign_operation(op)))
      return false;
  enum { HALF_BITS = 16 }; // the interpreter has no wider arithmetic in which a fused sum of those is exact
  if (opcode_table[op].operand_count == 3 && types[0].bits == HALF_BITS)
    return false;
  return has_default_environment(importer->function, op, types[0].kind == TYPE_FLOAT) &&
         (!opcode_table[op].makes_nan || has_no_extra_nans(importer->module));
}

static void add_choice(AttributeSet *set, const char *name) { attributes_add_word(set, name, name + strlen(name)); }

void draft_fast_math_flag(Draft *draft, const char *word) {
  for (const AttributeInfo *info = attribute_table; info < attribute_table + attribute_count; info++) {
    if (!info->implied_by || strcmp(info->implied_by, "fast") != 0 ||
        !(attribute_is(word, info->name) || attribute_is(word, "fast")))
      continue;
    draft->operation.flags |= (uint16_t)info->flag;
    if (!info->flag)
      add_choice(&draft->attributes, info->name);
  }
}

void draft_float_effects(Draft *draft) {
  if (opcode_table[draft->operation.op].makes_nan ||
      (words_traits(buffer_string(&draft->attributes.unmodelled)) & ALLOWS_CHOICE))
    draft->operation.effects = EFFECT_CHOOSES;
}
