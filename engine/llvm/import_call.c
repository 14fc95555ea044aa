// Calls: the intrinsics that are modelled, and the effects of all others.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

typedef struct {
  LLVMValueRef callee;     // NULL for an indirect call or inline assembly
  const char *declaration; // the callee's header
  const char *arguments, *arguments_end;
  Buffer form, signature;
  Buffer promises; // of the call and the callee as a whole
  bool limits_arguments, fixes_result;
} Call;

static bool has_word(const Buffer *list, const char *word) {
  return words_contain(buffer_string(list), word, strlen(word));
}

// The last bracket that follows a name, a constant or a string with no space between.
static const char *find_arguments(const char *at, const char *end) {
  const char *found = NULL;
  for (; at < end; at = token_group_end(at))
    if (*at == '(' && at[-1] != ' ')
      found = at;
  return found;
}

static const char *skip_type(Importer *importer, const char *at, LLVMValueRef value) {
  return skip_spaces(at) + pool_size(importer->module->pool, import_type_spelling(importer, LLVMTypeOf(value)));
}

static void read_arguments(Importer *importer, Draft *draft, Call *call, uint32_t operand_count) {
  const char *at = call->arguments + 1;
  const char *declared = call->declaration ? token_end(token_find(call->declaration, "@")) + 1 : NULL;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(draft->llvm); i++) {
    LLVMValueRef argument = LLVMGetOperand(draft->llvm, i);
    const char *end = token_find(at, ",)"), *type_end = skip_type(importer, at, argument);
    AttributeSet set = {0};
    const char *value = attributes_read(&set, type_end);
    if (declared && i < LLVMCountParams(call->callee)) {
      attributes_read(&set, skip_type(importer, declared, argument));
      declared = token_find(declared, ",)") + 1;
    }
    call->limits_arguments |= set.promises.count != 0;
    call->fixes_result |= has_word(&set.promises, "returned") || strstr(buffer_string(&set.promises), "initializes(") ||
                          strstr(buffer_string(&set.abi), "byval");
    buffer_append(&call->signature, at, (size_t)(type_end - at));
    Text attributes = attributes_finish(&set, importer->module->pool);
    if (i >= operand_count || LLVMGetValueKind(argument) == LLVMMetadataAsValueValueKind) {
      buffer_append(&call->form, at, (size_t)(end + 1 - at));
      buffer_append(&call->signature, value, (size_t)(end - value));
    } else {
      buffer_printf(&call->form, "%.*s%c%u%c%c", (int)(value - at), at, HOLE_OPEN, draft->operands.count, HOLE_CLOSE,
                    *end);
      vec_push(&draft->operands, (PendingOperand){argument, attributes});
    }
    at = end + 1;
  }
  if (at < call->arguments_end)
    buffer_append(&call->form, at, (size_t)(call->arguments_end - at));
}

static Opcode modelled_intrinsic(Importer *importer, const Draft *draft, const Call *call) {
  if (!call->callee || !LLVMGetIntrinsicID(call->callee) || LLVMGetNumOperandBundles(draft->llvm) ||
      !LLVMGetNumArgOperands(draft->llvm))
    return OP_NONE;
  if (import_type(importer, LLVMTypeOf(LLVMGetOperand(draft->llvm, 0))).kind != TYPE_INT ||
      draft->is.type.kind == TYPE_FOREIGN)
    return OP_NONE;
  size_t length;
  const char *name = LLVMGetValueName2(call->callee, &length) + strlen("llvm.");
  for (Opcode op = OP_SMIN; op <= OP_ASSUME; op++) {
    const char *spelling = opcode_table[op].spelling;
    if (starts_with(name, spelling) && (name[strlen(spelling)] == '.' || !name[strlen(spelling)]))
      return op;
  }
  return OP_NONE;
}

// Narrows `effects` by a "memory(read, argmem: readwrite)". Returns whether it says that nothing at all is touched.
static bool apply_memory_attribute(const char *word, unsigned *effects) {
  unsigned allowed = 0;
  for (const char *at = word + strlen("memory("); *at && *at != ')'; at += strcspn(at, ",)"), at += strspn(at, ", ")) {
    if (starts_with(at, "inaccessiblemem") || starts_with(at, "target_mem"))
      continue;
    const char *access = *token_end(at) == ':' ? token_end(at) + 2 : at;
    if (starts_with(access, "read"))
      allowed |= EFFECT_READS;
    if (starts_with(access, "write") || starts_with(access, "readwrite"))
      allowed |= EFFECT_WRITES | EFFECT_FREES;
  }
  *effects &= allowed | ~(unsigned)(EFFECT_READS | EFFECT_WRITES | EFFECT_FREES);
  return starts_with(word, "memory(none)");
}

static unsigned call_effects(const Draft *draft, const Call *call) {
  const Buffer *promises = &call->promises;
  unsigned effects = EFFECTS_UNKNOWN;
  bool touches_nothing = false, limits_memory = false, has_bundles = LLVMGetNumOperandBundles(draft->llvm) != 0;
  bool is_intrinsic = call->callee && LLVMGetIntrinsicID(call->callee);
  if (is_intrinsic && strstr(call->declaration, "@llvm.assume(") == token_find(call->declaration, "@"))
    return EFFECT_CALL | EFFECT_TRAPS;
  const char *list = buffer_string(promises), *word;
  while (!has_bundles && words_next(&list, &word)) {
    if (!starts_with(word, "memory("))
      continue;
    limits_memory = true;
    touches_nothing |= apply_memory_attribute(word, &effects);
  }
  if (has_word(promises, "nofree") && !is_intrinsic)
    effects &= ~(unsigned)EFFECT_FREES; // lifetime.end ends an object too
  if (has_word(promises, "willreturn") && has_word(promises, "nounwind"))
    effects &= ~(unsigned)EFFECT_STOPS;
  if (touches_nothing && !(effects & EFFECT_STOPS) && !has_word(promises, "convergent") &&
      (call->callee || !LLVMIsAInlineAsm(LLVMGetCalledValue(draft->llvm))))
    effects = has_word(promises, "speculatable") ? 0 : EFFECT_TRAPS;

  bool allocates = strstr(buffer_string(promises), "allockind(") || has_word(&draft->attributes.promises, "noalias");
  bool returns_wrongly = has_word(promises, "noreturn") && !LLVMIsAUnreachableInst(LLVMGetNextInstruction(draft->llvm));
  bool result_is_free = !(effects & EFFECT_ORDERED) || (effects & EFFECT_WRITES);
  if (call->callee && LLVMIsDeclaration(call->callee) && !is_intrinsic && !has_bundles && !allocates &&
      !returns_wrongly && !call->fixes_result && result_is_free)
    effects |=
        EFFECT_OPEN | (limits_memory || call->limits_arguments || has_word(promises, "willreturn") ? 0 : EFFECT_PLAIN);
  if (allocates || (is_intrinsic && (effects & EFFECT_WRITES)) || (call->callee && !LLVMIsDeclaration(call->callee)))
    effects |= EFFECT_MAKES_UNDEF;
  return effects | EFFECT_CALL;
}

// Everything before the arguments: the tail marker, the result's attributes, and the callee.
static const char *read_head(Importer *importer, Draft *draft, Call *call) {
  const char *at = draft->text, *callee = at;
  if (starts_with(at, "tail ")) {
    words_add(&draft->attributes.promises, at, token_end(at));
    at += strlen("tail ");
  }
  for (const char *word = at; word < call->arguments; word = skip_spaces(token_find(word, " ")))
    callee = word;
  attributes_read_result(&draft->attributes, at, callee, &call->signature);
  if (*callee != '%')
    buffer_append(&call->signature, callee, (size_t)(call->arguments - callee));
  attributes_read_group(&importer->listing, call->arguments_end, &draft->attributes.promises, NULL);
  if (call->declaration) {
    const char *name = token_find(call->declaration, "@");
    attributes_read_result(&draft->attributes, call->declaration, name, NULL);
    attributes_read_group(&importer->listing, token_group_end(token_end(name)), &draft->attributes.promises, NULL);
  }
  buffer_add(&call->promises, buffer_string(&draft->attributes.promises));
  return callee;
}

void draft_call(Importer *importer, Draft *draft) {
  Pool *pool = importer->module->pool;
  LLVMValueRef called = LLVMGetCalledValue(draft->llvm);
  Call call = {.arguments = find_arguments(draft->text, draft->text_end)};
  call.arguments_end = token_group_end(call.arguments);
  if (LLVMIsAFunction(called) && LLVMGlobalGetValueType(called) == LLVMGetCalledFunctionType(draft->llvm)) {
    call.callee = called;
    call.declaration =
        listing_line(&importer->listing, pool_get(pool, map_get(&importer->global_names, key_pointer(called))));
  }
  const char *callee = read_head(importer, draft, &call);
  Opcode intrinsic = modelled_intrinsic(importer, draft, &call);
  if (LLVMIsAInstruction(called) || LLVMIsAArgument(called)) {
    buffer_printf(&call.form, "%.*s%c0%c(", (int)(callee - draft->text), draft->text, HOLE_OPEN, HOLE_CLOSE);
    draft_add_operand(draft, called);
  } else {
    buffer_append(&call.form, draft->text, (size_t)(call.arguments + 1 - draft->text));
  }
  read_arguments(importer, draft, &call, intrinsic ? (uint32_t)opcode_table[intrinsic].operand_count : UINT32_MAX);

  uint32_t first_bundled = draft->operands.count, rest = call.form.count;
  for (unsigned i = LLVMGetNumArgOperands(draft->llvm); i + 1 < (unsigned)LLVMGetNumOperands(draft->llvm); i++)
    if (LLVMGetValueKind(LLVMGetOperand(draft->llvm, i)) != LLVMMetadataAsValueValueKind)
      draft_add_operand(draft, LLVMGetOperand(draft->llvm, i));
  draft_add_form(importer, draft, call.arguments_end, first_bundled, &call.form);
  buffer_add(&call.signature, token_find(call.form.items + rest, "["));
  draft->spelling.form = pool_intern(pool, call.form.items, call.form.count);

  draft->is.op = intrinsic ? (uint16_t)intrinsic : OP_OPAQUE;
  if (intrinsic) {
    // The opcode says all that an intrinsic's function attributes do.
    buffer_truncate(&draft->attributes.promises, 0);
    if ((opcode_table[intrinsic].allowed_flags & FLAG_EDGE_POISON) &&
        LLVMConstIntGetZExtValue(LLVMGetOperand(draft->llvm, 1)))
      draft->is.flags = FLAG_EDGE_POISON;
  } else {
    draft->is.detail = import_signature(importer, &call.signature);
    draft->is.effects = (uint16_t)call_effects(draft, &call);
  }
  vec_free(&call.form);
  vec_free(&call.signature);
  vec_free(&call.promises);
}
