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

const char *import_skip_type(Importer *importer, const char *at, LLVMValueRef value) {
  return skip_spaces(at) + pool_size(importer->module->pool, import_type_spelling(importer, LLVMTypeOf(value)));
}

// Without `align`, such an intrinsic takes the alignment of the type, which may be more than any that was stated.
static bool has_default_alignment(const Call *call) {
  return call_is_intrinsic(call) && !calls_intrinsic(call, "@llvm.mem") && !calls_intrinsic(call, "@llvm.lifetime.");
}

// Two distinct nodes are two names, however alike they are. Scopes are compared by their places instead.
static void add_metadata_identity(Importer *importer, Call *call, const char *value) {
  const char *line = listing_line(&importer->listing, value);
  if (line && starts_with(token_find(line, "="), "= distinct ") && !calls_intrinsic(call, "@llvm.dbg.") &&
      !calls_intrinsic(call, "@llvm.experimental.noalias.scope.decl"))
    buffer_printf(&call->signature, " node %.*s", (int)(token_end(value) - value - 1), value + 1);
}

static void note_mismatch(Call *call, const char *what) {
  call->own_traits |= BY_STATE; // it is undefined, however harmless the callee
  call->is_mismatched = true;
  buffer_add(&call->signature, what);
}

// Leaves `declared` empty.
static bool promises_more(const AttributeSet *own, AttributeSet *declared, Listing *listing) {
  const char *list = own->unmodelled.count ? own->unmodelled.items : "", *word;
  bool is_more = false;
  for (size_t length; (length = words_next(&list, &word));)
    is_more |= (attribute_traits(word) & MAKES_UB) && !attribute_is(word, "tail") && *word != '!' &&
               !words_imply_word(buffer_string(&declared->unmodelled), word, length);
  attributes_finish(declared, listing);
  return is_more;
}

static void read_arguments(Importer *importer, Draft *draft, Call *call, uint32_t operand_count) {
  const char *at = call->arguments + 1;
  const char *declared = call->declaration ? token_end(token_find(call->declaration, "@")) + 1 : NULL;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(draft->llvm); i++) {
    LLVMValueRef argument = LLVMGetOperand(draft->llvm, i);
    const char *end = token_find(at, ",)"), *type_end = import_skip_type(importer, at, argument);
    AttributeSet set = {0};
    const char *value = attributes_read(&set, argument_slot(draft->llvm, i), type_end);
    if (declared && i < LLVMCountParams(call->callee)) {
      const char *words = import_skip_type(importer, declared, argument);
      AttributeSet of_callee = {0};
      attributes_read(&of_callee, argument_slot(call->callee, i), words);
      call->promises_more |= promises_more(&set, &of_callee, &importer->listing);
      uint32_t own_abi = set.abi.count;
      attributes_read(&set, argument_slot(call->callee, i), words);
      if (set.abi.count > own_abi && !call_is_intrinsic(call))
        note_mismatch(call, " passed another way");
      declared = token_find(declared, ",)") + 1;
    }
    call->argument_traits |= set.traits;
    buffer_append(&call->signature, at, (size_t)(type_end - at));
    if (set.traits & IN_MEMORY) // the name of the type is not enough, and the alignment is part of the ABI
      buffer_printf(&call->signature, " %s %u", buffer_string(&set.abi), set.modelled.align_log2);
    if (set.has_align && has_default_alignment(call))
      buffer_add(&call->signature, " aligned");
    library_imply_argument(importer, draft, call, i, &set.modelled);
    Text attributes = attributes_finish(&set, &importer->listing);
    if (i >= operand_count || LLVMGetValueKind(argument) == LLVMMetadataAsValueValueKind) {
      buffer_append(&call->form, at, (size_t)(end + 1 - at));
      buffer_append(&call->signature, value, (size_t)(end - value));
      add_metadata_identity(importer, call, value);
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

static Opcode intrinsic_named(const char *name) {
  for (Opcode op = 0; op < OPCODE_COUNT; op++) {
    const char *spelling = opcode_table[op].spelling;
    if (opcode_table[op].is_call && starts_with(name, spelling) &&
        (name[strlen(spelling)] == '.' || !name[strlen(spelling)]))
      return op;
  }
  return OP_NONE;
}

// Such as x86.sse2.psrl.w and x86.avx2.pslli.d.
static Opcode packed_shift_named(const char *name) {
  if (!starts_with(name, "x86.sse2.") && !starts_with(name, "x86.avx2.") && !starts_with(name, "x86.avx512."))
    return OP_NONE;
  const char *mnemonic = strchr(name + strlen("x86."), '.') + 1;
  for (Opcode op = OP_X86_SHL; op <= OP_X86_ASHR; op++) {
    const char *stem = opcode_table[op].spelling + strlen("x86.");
    if (!starts_with(mnemonic, stem))
      continue;
    const char *rest = mnemonic + strlen(stem) + (mnemonic[strlen(stem)] == 'i');
    if (*rest == '.' && rest[1] && strchr("wdq", rest[1]) && (!rest[2] || rest[2] == '.'))
      return op;
  }
  return OP_NONE;
}

static Opcode modelled_intrinsic(Importer *importer, const Draft *draft, const Call *call) {
  if (!call->callee || !LLVMGetIntrinsicID(call->callee) || LLVMGetNumOperandBundles(draft->llvm) ||
      !LLVMGetNumArgOperands(draft->llvm) || draft->operation.type.kind == TYPE_FOREIGN)
    return OP_NONE;
  size_t length;
  const char *name = LLVMGetValueName2(call->callee, &length) + strlen("llvm.");
  Opcode op = packed_shift_named(name) ? packed_shift_named(name) : intrinsic_named(name);
  if (opcode_table[op].form == FORM_FLOAT)
    return float_is_modelled(importer, draft, op) ? op : OP_NONE;
  return draft_operand_type(importer, draft, 0).kind == (op == OP_PTRMASK ? TYPE_PTR : TYPE_INT) ? op : OP_NONE;
}

// Everything before the arguments: the tail marker, the result's attributes, and the callee.
static const char *read_head(Importer *importer, Draft *draft, Call *call) {
  const char *at = draft->text, *callee = at;
  if (LLVMIsACallInst(draft->llvm) && !attribute_is(at, "call")) {
    attributes_add_word(&draft->attributes, at, token_end(at)); // tail, or one of its kind
    at = skip_spaces(token_end(at));
  }
  for (const char *word = at; word < call->arguments; word = skip_spaces(token_find(word, " ")))
    callee = word;
  AttributeSet *set = &draft->attributes;
  attributes_read_result(set, draft->llvm, at, callee, &call->signature);
  if (*callee != '%')
    buffer_append(&call->signature, callee, (size_t)(call->arguments - callee));
  attributes_read_group(&importer->listing, set, draft->llvm, call->arguments_end);
  unsigned of_call = set->traits;
  bool lacks_abi = false;
  if (call->declaration) {
    const char *name = token_find(call->declaration, "@"), *group = token_group_end(token_end(name));
    AttributeSet of_callee = {0};
    attributes_read_group(&importer->listing, &of_callee, call->callee, group);
    call->promises_more = promises_more(set, &of_callee, &importer->listing);
    uint32_t own_abi = set->abi.count;
    attributes_read_result(set, call->callee, call->declaration, name, NULL);
    lacks_abi = set->abi.count > own_abi && !call_is_intrinsic(call);
    attributes_read_group(&importer->listing, set, call->callee, group);
  }
  // What LLVM itself declares of an intrinsic is true.
  call->own_traits = call_is_intrinsic(call) ? of_call | (set->traits & ~(unsigned)BY_STATE) : set->traits;
  if (lacks_abi)
    note_mismatch(call, " returned another way");
  if (call->callee && LLVMGetInstructionCallConv(draft->llvm) != LLVMGetFunctionCallConv(call->callee))
    note_mismatch(call, " of another convention");
  return callee;
}

// LLVM declares that a three-way comparison gives -1, 0 or 1, which its opcode says already.
static void drop_inherent_range(Draft *draft) {
  Attributes *result = &draft->attributes.modelled;
  if (opcode_table[draft->operation.op].form == FORM_THREE_WAY && result->range_count == 1 &&
      result->ranges[0][0] == bits_mask(draft->operation.type.bits) && result->ranges[0][1] == 2)
    result->ranges[0][0] = result->ranges[0][1] = result->range_count = 0;
}

// The opcode says all that an intrinsic's function attributes do.
static void keep_words_about_values(Draft *draft) {
  Buffer words = draft->attributes.unmodelled;
  const char *list = buffer_string(&words), *word;
  draft->attributes.unmodelled = (Buffer){0};
  for (size_t length; (length = words_next(&list, &word));) {
    if (attribute_is(word, "fast") || words_imply_word("fast", word, length))
      draft_fast_math_flag(draft, word);
    else if (attribute_traits(word) & (MAKES_POISON | ALLOWS_CHOICE))
      attributes_add_word(&draft->attributes, word, word + length);
  }
  vec_free(&words);
}

static void draft_intrinsic(Draft *draft) {
  Opcode op = draft->operation.op;
  keep_words_about_values(draft);
  drop_inherent_range(draft);
  if ((opcode_table[op].allowed_flags & FLAG_EDGE_POISON) && LLVMConstIntGetZExtValue(LLVMGetOperand(draft->llvm, 1)))
    draft->operation.flags = FLAG_EDGE_POISON;
  if (op == OP_IS_FPCLASS)
    draft->operation.immediate = LLVMConstIntGetZExtValue(LLVMGetOperand(draft->llvm, 1));
  draft_float_effects(draft);
}

static const char *declaration_of(Importer *importer, LLVMValueRef callee) {
  return listing_line(&importer->listing,
                      pool_get(importer->module->pool, map_get(&importer->global_names, key_pointer(callee))));
}

static Call begin_call(Importer *importer, const Draft *draft) {
  LLVMValueRef called = LLVMGetCalledValue(draft->llvm);
  Call call = {.arguments = find_arguments(draft->text, MIN(draft->text_end, line_end(draft->text)))};
  call.arguments_end = token_group_end(call.arguments);
  if (LLVMIsAFunction(called) && LLVMGlobalGetValueType(called) == LLVMGetCalledFunctionType(draft->llvm)) {
    call.callee = called;
    call.declaration = declaration_of(importer, called);
  }
  return call;
}

// Its text must be the same on both sides, but its attributes still say what becomes of poison.
void draft_invoke_attributes(Importer *importer, Draft *draft) {
  Call call = begin_call(importer, draft);
  read_head(importer, draft, &call);
  Draft arguments = {.llvm = draft->llvm, .attributes = draft->attributes}; // only to be read
  read_arguments(importer, &arguments, &call, UINT32_MAX);
  REQUIRE(arguments.operands.count <= draft->operands.count);
  for (uint32_t i = 0; i < arguments.operands.count; i++)
    draft->operands.items[i].attributes = arguments.operands.items[i].attributes;
  draft->attributes.traits |= call.argument_traits & UNCLASSIFIED;
  vec_free(&arguments.operands);
  vec_free(&call.form);
  vec_free(&call.signature);
}

static void note_live_pointers(Draft *draft, uint32_t first_bundled) {
  for (unsigned i = 0; i < LLVMGetNumOperandBundles(draft->llvm); i++) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(draft->llvm, i);
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    if (words_contain("gc-live", tag, length)) {
      draft->operation.variant = CALL_STATEPOINT;
      draft->operation.immediate = first_bundled;
    }
    first_bundled += LLVMGetNumOperandBundleArgs(bundle);
    LLVMDisposeOperandBundle(bundle);
  }
}

// Returns whether it is nonnull, noundef or a plain align.
static bool read_assumption(LLVMOperandBundleRef bundle, Attributes *assumed) {
  size_t length;
  const char *tag = LLVMGetOperandBundleTag(bundle, &length);
  *assumed = (Attributes){.noundef = true, .nonnull = words_contain("nonnull", tag, length)};
  if (!words_contain("align", tag, length))
    return LLVMGetNumOperandBundleArgs(bundle) == 1 && words_contain("nonnull\tnoundef", tag, length);
  LLVMValueRef stated =
      LLVMGetNumOperandBundleArgs(bundle) == 2 ? LLVMIsAConstantInt(LLVMGetOperandBundleArgAtIndex(bundle, 1)) : NULL;
  uint64_t alignment = stated && LLVMGetIntTypeWidth(LLVMTypeOf(stated)) <= 64 ? LLVMConstIntGetZExtValue(stated) : 0;
  assumed->align_log2 = bits_length(alignment >> 1);
  return alignment && alignment <= UINT32_MAX && !(alignment & (alignment - 1));
}

// Each bundle of llvm.assume becomes attributes of its first operand, if all of them can.
static bool read_assumptions(Importer *importer, Draft *draft) {
  bool is_read = draft->operands.count + 1 == (uint32_t)LLVMGetNumOperands(draft->llvm);
  for (unsigned i = 0, first = 1; is_read && i < LLVMGetNumOperandBundles(draft->llvm); i++) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(draft->llvm, i);
    Attributes assumed;
    is_read = read_assumption(bundle, &assumed) && draft_operand_type(importer, draft, first).kind != TYPE_FOREIGN &&
              ((!assumed.nonnull && !assumed.align_log2) ||
               type_is_scalar_pointer(draft_operand_type(importer, draft, first)));
    if (is_read)
      draft->operands.items[first].attributes = attributes_intern(importer->module->pool, &assumed);
    first += LLVMGetNumOperandBundleArgs(bundle);
    LLVMDisposeOperandBundle(bundle);
  }
  return is_read;
}

static void draft_opaque_call(Importer *importer, Draft *draft, const Call *call, uint32_t first_bundled) {
  Operation *operation = &draft->operation;
  operation->op = OP_OPAQUE;
  operation->detail = import_signature(importer, &call->signature);
  operation->effects = (uint16_t)call_effects(importer, draft, call);
  operation->immediate = library_operation(importer, draft, call);
  operation->variant = (uint8_t)(operation->immediate ? CALL_OPERATION : call_known(importer, draft, call));
  if (!operation->variant)
    operation->variant = (uint8_t)library_allocation(importer, draft, call);
  if (!operation->variant)
    operation->variant = (uint8_t)library_scan(importer, draft, call);
  if (operation_is_memory_intrinsic(operation))
    operation->effects &= (uint16_t)~(EFFECT_MAKES_UNDEF | EFFECT_FREES);
  if (calls_intrinsic(call, "@llvm.experimental.gc.statepoint.") &&
      draft->operands.count + 1 == (uint32_t)LLVMGetNumOperands(draft->llvm))
    note_live_pointers(draft, first_bundled);
  if (calls_intrinsic(call, "@llvm.assume(") && operation->effects == (EFFECT_CALL | EFFECT_TRAPS) &&
      read_assumptions(importer, draft))
    operation->variant = CALL_ASSUME;
  library_imply_result(importer, draft, call);
}

// The program must be right whichever of true and false it gives.
static bool is_free_choice(const Draft *draft, const Call *call) {
  return calls_intrinsic(call, "@llvm.experimental.widenable.condition(") && !call_is_bound(call) &&
         !call->promises_more && !LLVMGetNumOperandBundles(draft->llvm) && !draft->attributes.abi.count &&
         !attributes_restrict(&draft->attributes.modelled) && !(call->own_traits & MAKES_POISON);
}

void draft_call(Importer *importer, Draft *draft) {
  Pool *pool = importer->module->pool;
  LLVMValueRef called = LLVMGetCalledValue(draft->llvm);
  Call call = begin_call(importer, draft);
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

  if (call_is_bound(&call) || (call.promises_more && (call.argument_traits & BY_CAPTURE)))
    intrinsic = OP_NONE;
  if (intrinsic) {
    draft->operation.op = (uint16_t)intrinsic;
    draft_intrinsic(draft);
  } else if (is_free_choice(draft, &call)) {
    draft->operation.op = OP_FREEZE;
    keep_words_about_values(draft);
    draft_add_operand(draft, LLVMGetPoison(LLVMTypeOf(draft->llvm)));
  } else {
    draft_opaque_call(importer, draft, &call, first_bundled);
  }
  vec_free(&call.form);
  vec_free(&call.signature);
}
