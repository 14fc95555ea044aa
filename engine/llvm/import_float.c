// Floating-point operations, and the environments in which they follow IEEE 754.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

// Of "denormal-fp-math" and its kind, the values that ask for nothing.
static bool is_default_setting(const char *word) {
  const char *value = token_end(word);
  return starts_with(value, "=\"false\"") || starts_with(value, "=\"ieee\"") || starts_with(value, "=\"ieee,ieee\"");
}

static bool has_default_environment(const Function *f) {
  const char *list = ir_text(f, f->settings), *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (attribute_is(word, "strictfp") ||
        ((attribute_traits(word) & MUST_MATCH) && memmem(word, length, "fp-math", strlen("fp-math")) &&
         !is_default_setting(word)))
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
  return has_default_environment(importer->function) &&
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
