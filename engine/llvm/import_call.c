// Calls, and the intrinsics that are modelled.
#include "engine/llvm/call.h"

#include "engine/ir/token.h"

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
    call->demands |= promises_demand(&set.promises) | (set.in_memory ? DEMAND_OF_STATE : 0U);
    call->copies_argument |= set.is_copied;
    buffer_append(&call->signature, at, (size_t)(type_end - at));
    if (set.in_memory) // the name of the type is not enough, and the alignment is part of the ABI
      buffer_printf(&call->signature, " %s %u", buffer_string(&set.abi), set.is_copied ? set.modelled.align_log2 : 0);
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
  Buffer settings = {0};
  attributes_read_group(&importer->listing, call->arguments_end, &draft->attributes.promises, &settings);
  call->demands = promises_demand(&draft->attributes.promises);
  if (call->declaration) {
    const char *name = token_find(call->declaration, "@");
    attributes_read_result(&draft->attributes, call->declaration, name, NULL);
    attributes_read_group(&importer->listing, token_group_end(token_end(name)), &draft->attributes.promises, &settings);
  }
  if (words_include(buffer_string(&settings), "nobuiltin") && !words_include(buffer_string(&settings), "builtin"))
    buffer_add(&call->signature, " nobuiltin");
  vec_free(&settings);
  // What LLVM itself declares of an intrinsic is true.
  if (!call->callee || !LLVMGetIntrinsicID(call->callee))
    call->demands = promises_demand(&draft->attributes.promises);
  else if (words_include(buffer_string(&draft->attributes.promises), "convergent"))
    call->demands |= DEMAND_OF_PLACE;
  if (call->callee && LLVMGetInstructionCallConv(draft->llvm) != LLVMGetFunctionCallConv(call->callee)) {
    call->demands |= DEMAND_OF_STATE; // it is undefined, however harmless the callee
    buffer_add(&call->signature, " of another convention");
  }
  buffer_add(&call->promises, buffer_string(&draft->attributes.promises));
  return callee;
}

// LLVM declares that a three-way comparison gives -1, 0 or 1, which its opcode says already.
static void drop_inherent_range(Draft *draft) {
  Attributes *result = &draft->attributes.modelled;
  if (opcode_table[draft->is.op].form == FORM_THREE_WAY && result->range_count == 1 &&
      result->ranges[0][0] == bits_mask(draft->is.type.bits) && result->ranges[0][1] == 2)
    result->ranges[0][0] = result->ranges[0][1] = result->range_count = 0;
}

static const char *declaration_of(Importer *importer, LLVMValueRef callee) {
  return listing_line(&importer->listing,
                      pool_get(importer->module->pool, map_get(&importer->global_names, key_pointer(callee))));
}

void describe_callee(Importer *importer, LLVMValueRef callee, Buffer *out) {
  Pool *pool = importer->module->pool;
  const char *declaration = declaration_of(importer, callee), *name = token_find(declaration, "@"),
             *at = token_end(name) + 1;
  AttributeSet set = {0};
  attributes_read_result(&set, declaration, name, NULL);
  attributes_read_group(&importer->listing, token_group_end(token_end(name)), &set.promises, NULL);
  buffer_printf(out, " %u %u", LLVMGetFunctionCallConv(callee), attributes_finish(&set, pool));
  for (unsigned i = 0; i < LLVMCountParams(callee); i++, at = token_find(at, ",)") + 1) {
    attributes_read(&set, skip_type(importer, at, LLVMGetParam(callee, i)));
    buffer_printf(out, " %u", attributes_finish(&set, pool));
  }
}

void draft_call(Importer *importer, Draft *draft) {
  Pool *pool = importer->module->pool;
  LLVMValueRef called = LLVMGetCalledValue(draft->llvm);
  Call call = {.arguments = find_arguments(draft->text, draft->text_end)};
  call.arguments_end = token_group_end(call.arguments);
  if (LLVMIsAFunction(called) && LLVMGlobalGetValueType(called) == LLVMGetCalledFunctionType(draft->llvm)) {
    call.callee = called;
    call.declaration = declaration_of(importer, called);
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

  if (call.demands & DEMANDS_BINDING)
    intrinsic = OP_NONE;
  draft->is.op = intrinsic ? (uint16_t)intrinsic : OP_OPAQUE;
  if (intrinsic) {
    // The opcode says all that an intrinsic's function attributes do.
    buffer_truncate(&draft->attributes.promises, 0);
    drop_inherent_range(draft);
    if ((opcode_table[intrinsic].allowed_flags & FLAG_EDGE_POISON) &&
        LLVMConstIntGetZExtValue(LLVMGetOperand(draft->llvm, 1)))
      draft->is.flags = FLAG_EDGE_POISON;
  } else {
    draft->is.detail = import_signature(importer, &call.signature);
    draft->is.effects = (uint16_t)call_effects(importer, draft, &call);
  }
  vec_free(&call.form);
  vec_free(&call.signature);
  vec_free(&call.promises);
}
