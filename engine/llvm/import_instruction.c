// Instructions other than calls.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

void draft_add_operand(Draft *draft, LLVMValueRef value) { vec_push(&draft->operands, (PendingOperand){value, 0}); }

static Type operand_type(Importer *importer, const Draft *draft, uint32_t index) {
  return import_type(importer, LLVMTypeOf(LLVMGetOperand(draft->llvm, index)));
}

bool type_has_fixed_size(Importer *importer, LLVMTypeRef type) {
  return !strstr(pool_get(importer->module->pool, import_type_spelling(importer, type)), "vscale x");
}

bool draft_gep(Importer *importer, Draft *draft) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(draft->llvm);
  if (draft->is.type.kind != TYPE_PTR || !type_has_fixed_size(importer, type))
    return false;
  for (uint32_t i = 1; i < draft->operands.count; i++)
    if (!type_is_scalar_int(operand_type(importer, draft, i)))
      return false;
  draft->spelling.element = import_type_spelling(importer, type);
  VEC(GepStep) steps = {0};
  for (uint32_t i = 1; i < draft->operands.count; i++) {
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = (unsigned)LLVMConstIntGetZExtValue(draft->operands.items[i].value);
      vec_push(&steps, (GepStep){LLVMOffsetOfElement(importer->layout, type, field), true});
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    bool in_vector = i > 1 && LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    if (i > 1)
      type = LLVMGetElementType(type);
    vec_push(&steps, (GepStep){in_vector ? LLVMStoreSizeOfType(importer->layout, type)
                                         : LLVMABISizeOfType(importer->layout, type),
                               false});
  }
  LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(draft->llvm);
  draft->is.op = OP_GEP;
  draft->is.flags = (uint16_t)((flags & LLVMGEPFlagInBounds ? FLAG_INBOUNDS | FLAG_NUSW : 0) |
                               (flags & LLVMGEPFlagNUSW ? FLAG_NUSW : 0) | (flags & LLVMGEPFlagNUW ? FLAG_NUW : 0));
  draft->is.detail = pool_intern(importer->module->pool, steps.items, steps.count * sizeof(GepStep));
  vec_free(&steps);
  return true;
}

// Flags come from the text, so that none is lost where the C API has no getter for it. A word that is not known here
// makes the instruction opaque.
static bool read_flags(Draft *draft) {
  static const struct {
    const char *word;
    unsigned flag;
  } known[] = {{"nuw ", FLAG_NUW},           {"nsw ", FLAG_NSW},   {"exact ", FLAG_EXACT},
               {"disjoint ", FLAG_DISJOINT}, {"nneg ", FLAG_NNEG}, {"samesign ", FLAG_SAMESIGN}};
  const char *at = skip_spaces(token_end(draft->text));
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    if (!starts_with(at, known[i].word))
      continue;
    draft->is.flags |= (uint16_t)known[i].flag;
    at += strlen(known[i].word);
  }
  if (draft->is.op == OP_ICMP) {
    draft->is.variant = (uint8_t)(LLVMGetICmpPredicate(draft->llvm) - LLVMIntEQ);
    if (!starts_with(at, predicate_spellings[draft->is.variant]))
      return false;
    at = skip_spaces(token_end(at));
  }
  bool at_type = strchr("<{[%", *at) || (*at == 'i' && at[1] >= '0' && at[1] <= '9') ||
                 words_contain("ptr\thalf\tbfloat\tfloat\tdouble\tx86_fp80\tfp128", at, (size_t)(token_end(at) - at));
  return at_type && !(draft->is.flags & ~opcode_table[draft->is.op].allowed_flags);
}

static bool is_plain_data(Type type) {
  return type.kind == TYPE_INT || type.kind == TYPE_PTR || type.kind == TYPE_FLOAT;
}

static bool draft_access(Importer *importer, Draft *draft) {
  bool is_store = draft->is.op == OP_STORE;
  if (!is_plain_data(is_store ? operand_type(importer, draft, 0) : draft->is.type) ||
      operand_type(importer, draft, is_store).kind != TYPE_PTR)
    return false;
  draft->is.align_log2 =
      (uint8_t)bits_trailing_zeros(LLVMGetAlignment(draft->llvm) ? LLVMGetAlignment(draft->llvm) : (Bits)1 << 32);
  if (LLVMGetVolatile(draft->llvm))
    draft->is.flags |= FLAG_VOLATILE;
  if (LLVMGetOrdering(draft->llvm) == LLVMAtomicOrderingNotAtomic)
    return true;
  const char *address = token_find(draft->text, ",") + 1, *end = token_find(address, ",");
  const char *scope = strstr(address, " syncscope("), *ordering = end;
  while (ordering[-1] != ' ')
    ordering--;
  if (scope && scope < end)
    ordering = scope + 1;
  draft->is.flags |= FLAG_ATOMIC;
  draft->is.detail = pool_intern(importer->module->pool, ordering, (size_t)(end - ordering));
  return true;
}

static bool draft_alloca(Importer *importer, Draft *draft) {
  LLVMTypeRef type = LLVMGetAllocatedType(draft->llvm);
  if (draft->is.type.kind != TYPE_PTR || !type_has_fixed_size(importer, type) ||
      !type_is_scalar_int(operand_type(importer, draft, 0)) || starts_with(draft->text, "alloca inalloca ") ||
      starts_with(draft->text, "alloca swifterror ") || !LLVMGetAlignment(draft->llvm))
    return false;
  draft->is.size = LLVMABISizeOfType(importer->layout, type);
  draft->is.align_log2 = (uint8_t)bits_trailing_zeros(LLVMGetAlignment(draft->llvm));
  draft->spelling.element = import_type_spelling(importer, type);
  return true;
}

static void draft_phi(Importer *importer, Draft *draft) {
  static const char fast_math[] = "nnan\tninf\tnsz\tarcp\tcontract\tafn\treassoc\tfast";
  Buffer flags = {0};
  for (const char *at = skip_spaces(token_end(draft->text)); words_contain(fast_math, at, (size_t)(token_end(at) - at));
       at = skip_spaces(token_end(at))) {
    words_add(&draft->attributes.promises, at, token_end(at));
    words_add(&flags, at, token_end(at));
  }
  draft->spelling.element = pool_string(importer->module->pool, buffer_string(&flags));
  vec_free(&flags);
  draft->operands.count = 0;
  for (unsigned i = 0; i < LLVMCountIncoming(draft->llvm); i++) {
    draft_add_operand(draft, LLVMGetIncomingValue(draft->llvm, i));
    draft_add_operand(draft, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(draft->llvm, i)));
  }
}

static bool draft_jump(Importer *importer, Draft *draft) {
  LLVMValueRef jump = draft->llvm;
  if (draft->is.op == OP_JUMP && LLVMGetNumSuccessors(jump) == 2)
    draft->is.op = OP_BRANCH;
  if (draft->is.op != OP_JUMP && operand_type(importer, draft, 0).kind == TYPE_FOREIGN)
    return false;
  draft->operands.count = draft->is.op != OP_JUMP;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
    if (draft->is.op == OP_INDIRECTBR)
      draft_add_operand(draft, NULL); // stands for the address of the block after it
#if LLVM_VERSION_MAJOR >= 22
    if (draft->is.op == OP_SWITCH && i)
      draft_add_operand(draft, LLVMGetSwitchCaseValue(jump, i));
#else
    if (draft->is.op == OP_SWITCH && i)
      draft_add_operand(draft, LLVMGetOperand(jump, 2 * i));
#endif
    draft_add_operand(draft, LLVMBasicBlockAsValue(LLVMGetSuccessor(jump, i)));
  }
  return true;
}

static void draft_shuffle(Importer *importer, Draft *draft) {
  int32_t mask[MAX_LANES];
  for (unsigned i = 0; i < draft->is.type.lanes; i++)
    mask[i] = LLVMGetMaskValue(draft->llvm, i);
  draft->is.detail = pool_intern(importer->module->pool, mask, draft->is.type.lanes * sizeof *mask);
}

// Of the instructions that only compute, this is the one that metadata can make undefined.
static bool is_bound(const Draft *draft) {
  return LLVMIsAIntToPtrInst(draft->llvm) && (promises_demand(&draft->attributes.promises) & DEMANDS_BINDING);
}

static bool draft_modelled(Importer *importer, Draft *draft) {
  bool plain = is_plain_data(draft->is.type);
  for (uint32_t i = 0; i < draft->operands.count; i++)
    plain = plain && is_plain_data(operand_type(importer, draft, i));
  switch (draft->is.op) {
  case OP_NONE: return false;
  case OP_RET:
  case OP_UNREACHABLE: return true;
  case OP_PHI: draft_phi(importer, draft); return true;
  case OP_JUMP:
  case OP_SWITCH:
  case OP_INDIRECTBR: return draft_jump(importer, draft);
  case OP_GEP: return draft_gep(importer, draft);
  case OP_LOAD:
  case OP_STORE: return draft_access(importer, draft);
  case OP_ALLOCA: return draft_alloca(importer, draft);
  case OP_INTTOPTR: return plain && !is_bound(draft) && read_flags(draft);
  case OP_SELECT:
    return operand_type(importer, draft, 0).kind == TYPE_INT && (plain || !operand_type(importer, draft, 0).lanes) &&
           read_flags(draft);
  case OP_FREEZE: return draft->is.type.kind != TYPE_FOREIGN;
  case OP_EXTRACTVALUE:
    draft->is.immediate = LLVMGetIndices(draft->llvm)[0];
    return operand_type(importer, draft, 0).kind == TYPE_PAIR;
  case OP_SHUFFLEVECTOR:
    if (plain)
      draft_shuffle(importer, draft);
    return plain;
  default: return plain && read_flags(draft);
  }
}

static Opcode opcode_spelled(const char *text) {
  size_t length = (size_t)(token_end(text) - text);
  for (Opcode op = OP_ADD; op < OPCODE_COUNT; op++)
    if (*text == *opcode_table[op].spelling && words_contain(opcode_table[op].spelling, text, length))
      return op;
  return OP_NONE;
}

// Whether a fast-math flag allows more than one result.
static bool has_licence(const Draft *draft) {
  const char *at = skip_spaces(token_end(draft->text));
  while (starts_with(at, "nnan ") || starts_with(at, "ninf "))
    at = skip_spaces(token_end(at));
  return words_contain("nsz\tarcp\tcontract\tafn\treassoc\tfast", at, (size_t)(token_end(at) - at));
}

static unsigned opaque_effects(Importer *importer, Draft *draft) {
  LLVMValueRef instruction = draft->llvm;
  if (is_bound(draft))
    return EFFECT_ORDERED;
  if (has_licence(draft))
    return EFFECT_CHOOSES;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFRem:
  case LLVMFPExt:
  case LLVMFPTrunc: return EFFECT_CHOOSES; // which NaN
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem: return EFFECT_TRAPS;
  case LLVMFreeze:
  case LLVMAlloca: return EFFECT_ORDERED | EFFECT_MAKES_UNDEF;
  case LLVMLoad:
    if (LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
      return EFFECTS_UNKNOWN;
    return EFFECT_ORDERED | EFFECT_READS;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    if (operand_type(importer, draft, 0).kind != TYPE_PTR)
      return EFFECTS_UNKNOWN;
    draft->is.size = LLVMStoreSizeOfType(importer->layout, LLVMTypeOf(LLVMGetOperand(instruction, 1)));
    return EFFECTS_UNKNOWN | EFFECT_ACCESSES;
  case LLVMFNeg:
  case LLVMFCmp:
  case LLVMICmp:
  case LLVMSelect:
  case LLVMGetElementPtr:
  case LLVMExtractElement:
  case LLVMInsertElement:
  case LLVMShuffleVector:
  case LLVMExtractValue:
  case LLVMInsertValue: return 0;
  default:
    if (LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction))
      return 0;
    return EFFECTS_UNKNOWN | EFFECT_MAKES_UNDEF | (LLVMIsATerminatorInst(instruction) ? EFFECT_TERMINATOR : 0);
  }
}

void draft_add_form(Importer *importer, const Draft *draft, const char *at, uint32_t first, Buffer *form) {
  bool *filled = NEW(bool, draft->operands.count);
  for (const char *end; at < draft->text_end; at = end) {
    end = token_end(at);
    uint32_t slot = draft->operands.count;
    if (*at == '%') {
      Value named = map_get(&importer->named, pool_find(importer->module->pool, at + 1, (size_t)(end - at - 1)));
      for (slot = first; slot < draft->operands.count; slot++)
        if (named && !filled[slot] &&
            map_get(&importer->values, key_pointer(draft->operands.items[slot].value)) == named)
          break;
    }
    if (slot < draft->operands.count) {
      filled[slot] = true;
      buffer_printf(form, "%c%u%c", HOLE_OPEN, slot, HOLE_CLOSE);
    } else {
      buffer_append(form, at, (size_t)(end - at));
    }
  }
  free(filled);
}

Text import_signature(Importer *importer, const Buffer *text) {
  Buffer canonical = {0};
  listing_add_canonical(&importer->listing, &canonical, text->items, text->items + text->count);
  Text signature = pool_intern(importer->module->pool, canonical.items, canonical.count);
  vec_free(&canonical);
  return signature;
}

void draft_instruction(Importer *importer, Draft *draft) {
  Type type = import_type(importer, LLVMTypeOf(draft->llvm));
  draft->is = operation(opcode_spelled(draft->text), type);
  if (LLVMIsACallInst(draft->llvm)) {
    draft_call(importer, draft);
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(draft->llvm); i++) {
    LLVMValueRef operand = LLVMGetOperand(draft->llvm, (unsigned)i);
    if (!LLVMIsAInlineAsm(operand) && LLVMGetValueKind(operand) != LLVMMetadataAsValueValueKind)
      draft_add_operand(draft, operand);
  }
  if (draft_modelled(importer, draft))
    return;
  Buffer form = {0};
  draft_add_form(importer, draft, draft->text, 0, &form);
  draft->spelling.form = pool_intern(importer->module->pool, form.items, form.count);
  if (LLVMIsAInvokeInst(draft->llvm) && LLVMIsAFunction(LLVMGetCalledValue(draft->llvm)))
    describe_callee(importer, LLVMGetCalledValue(draft->llvm), &form);
  draft->is = (Operation){.op = OP_OPAQUE, .type = type, .detail = import_signature(importer, &form)};
  draft->is.effects = (uint16_t)opaque_effects(importer, draft);
  vec_free(&form);
}
