// Instructions other than calls.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

void draft_add_operand(Draft *draft, LLVMValueRef value) { vec_push(&draft->operands, (PendingOperand){value, 0}); }

static bool starts_type(const char *at) {
  return strchr("<{[%", *at) || (*at == 'i' && at[1] >= '0' && at[1] <= '9') ||
         words_contain("ptr\thalf\tbfloat\tfloat\tdouble\tx86_fp80\tfp128\tppc_fp128\tx86_amx\tx86_"
                       "mmx\tlabel\tvoid\ttoken\ttarget",
                       at, (size_t)(token_end(at) - at));
}

// The C API cannot list an instruction's flags, so they come from the text: every word between the opcode and the first
// type, a predicate aside. Returns the traits of those that no Flag stands for.
static unsigned read_flags(Draft *draft, unsigned *flags) {
  unsigned traits = 0;
  for (const char *at = skip_spaces(token_end(draft->text)), *next; at < draft->text_end && !starts_type(at);
       at = next) {
    next = skip_spaces(token_end(at));
    if (LLVMIsACmpInst(draft->llvm) && starts_type(next))
      break;
    *flags |= attribute_info(at)->flag;
    traits |= attribute_info(at)->flag ? 0 : attribute_traits(at);
  }
  return traits;
}

static bool draft_flags(Draft *draft) {
  unsigned flags = 0, others = read_flags(draft, &flags);
  draft->operation.flags = (uint16_t)flags;
  if (draft->operation.op == OP_ICMP)
    draft->operation.variant = (uint8_t)(LLVMGetICmpPredicate(draft->llvm) - LLVMIntEQ);
  return !others && !(flags & ~opcode_table[draft->operation.op].allowed_flags);
}

// is_governed has ruled out any flag that has no row.
static bool draft_fast_math(Draft *draft) {
  for (const char *at = skip_spaces(token_end(draft->text)); !starts_type(at); at = skip_spaces(token_end(at))) {
    draft_fast_math_flag(draft, at);
    draft->operation.flags |= (uint16_t)attribute_info(at)->flag;
  }
  if (draft->operation.op == OP_FCMP)
    draft->operation.variant = (uint8_t)LLVMGetFCmpPredicate(draft->llvm);
  draft_float_effects(draft);
  return true;
}

static bool is_plain_data(Type type) {
  return type.kind == TYPE_INT || type.kind == TYPE_PTR || type.kind == TYPE_FLOAT;
}

static void draft_phi(Importer *importer, Draft *draft) {
  Buffer flags = {0};
  for (const char *at = skip_spaces(token_end(draft->text)); !starts_type(at); at = skip_spaces(token_end(at))) {
    unsigned classes = flags_forbidden_classes(attribute_info(at)->flag);
    draft->attributes.modelled.nofpclass |= (uint16_t)classes;
    if (!classes)
      attributes_add_word(&draft->attributes, at, token_end(at));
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
  if (draft->operation.op == OP_JUMP && LLVMGetNumSuccessors(jump) == 2)
    draft->operation.op = OP_BRANCH;
  if (draft->operation.op != OP_JUMP && draft_operand_type(importer, draft, 0).spelling)
    return false;
  draft->operands.count = draft->operation.op != OP_JUMP;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
    if (draft->operation.op == OP_INDIRECTBR)
      draft_add_operand(draft, NULL); // stands for the address of the block after it
#if LLVM_VERSION_MAJOR >= 22
    if (draft->operation.op == OP_SWITCH && i)
      draft_add_operand(draft, LLVMGetSwitchCaseValue(jump, i));
#else
    if (draft->operation.op == OP_SWITCH && i)
      draft_add_operand(draft, LLVMGetOperand(jump, 2 * i));
#endif
    draft_add_operand(draft, LLVMBasicBlockAsValue(LLVMGetSuccessor(jump, i)));
  }
  return true;
}

static void draft_shuffle(Importer *importer, Draft *draft) {
  int32_t mask[MAX_LANES];
  for (unsigned i = 0; i < draft->operation.type.lanes; i++)
    mask[i] = LLVMGetMaskValue(draft->llvm, i);
  draft->operation.detail = pool_intern(importer->module->pool, mask, draft->operation.type.lanes * sizeof *mask);
}

static bool draft_member(Importer *importer, Draft *draft) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(draft->llvm, 0));
  if (import_type(importer, type).kind != TYPE_AGGREGATE)
    return false;
  for (unsigned depth = 0; depth < LLVMGetNumIndices(draft->llvm); depth++) {
    unsigned index = LLVMGetIndices(draft->llvm)[depth];
    for (unsigned i = 0; i < index; i++)
      draft->operation.immediate += type_scalars(import_type(importer, type_member(type, i)));
    type = type_member(type, index);
  }
  return true;
}

// Of the instructions that only compute, this is the one that metadata can make undefined.
static bool is_bound(const Draft *draft) {
  return LLVMIsAIntToPtrInst(draft->llvm) && (draft->attributes.traits & BY_STATE);
}

// A flag or metadata that must be the same on both sides makes its instruction an event. A phi, an alloca and a
// terminator cannot be one.
static bool is_governed(Draft *draft) {
  LLVMValueRef instruction = draft->llvm;
  if (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction) || LLVMIsATerminatorInst(instruction))
    return false;
  if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
    return draft->attributes.traits & MUST_MATCH; // their other words are part of an event's signature already
  return ((draft->attributes.traits | read_flags(draft, &(unsigned){0})) & MUST_MATCH) != 0;
}

static bool draft_modelled(Importer *importer, Draft *draft) {
  if (is_governed(draft))
    return false;
  bool plain = is_plain_data(draft->operation.type);
  for (uint32_t i = 0; i < draft->operands.count; i++)
    plain = plain && is_plain_data(draft_operand_type(importer, draft, i));
  if (opcode_table[draft->operation.op].form == FORM_FLOAT)
    return float_is_modelled(importer, draft, draft->operation.op) && draft_fast_math(draft);
  switch (draft->operation.op) {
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
  case OP_INTTOPTR: return plain && !is_bound(draft) && draft_flags(draft);
  case OP_SELECT:
    return draft_operand_type(importer, draft, 0).kind == TYPE_INT &&
           (plain || !draft_operand_type(importer, draft, 0).lanes) && draft_fast_math(draft);
  case OP_FREEZE: return draft->operation.type.kind != TYPE_FOREIGN;
  case OP_EXTRACTVALUE:
  case OP_INSERTVALUE: return draft_member(importer, draft);
  case OP_ICMP: // LLVM's releases differ on the bits above a narrow index
    return plain && !import_narrow_index(importer, LLVMTypeOf(LLVMGetOperand(draft->llvm, 0))) && draft_flags(draft);
  case OP_BITCAST:
    return plain && (draft->operation.type.kind != TYPE_PTR ||
                     type_equal(draft->operation.type, draft_operand_type(importer, draft, 0)));
  case OP_SHUFFLEVECTOR:
    if (plain)
      draft_shuffle(importer, draft);
    return plain;
  default: return plain && draft_flags(draft);
  }
}

static Opcode opcode_spelled(const char *text) {
  size_t length = (size_t)(token_end(text) - text);
  for (Opcode op = OP_ADD; op < OPCODE_COUNT; op++)
    if (*text == *opcode_table[op].spelling && words_contain(opcode_table[op].spelling, text, length))
      return op;
  return OP_NONE;
}

static bool may_have_padding(const Draft *draft) {
  Type type = draft->operation.type;
  if (type.kind == TYPE_FOREIGN)
    return LLVMGetTypeKind(LLVMTypeOf(draft->llvm)) != LLVMPointerTypeKind;
  return type.kind == TYPE_AGGREGATE || type.bits % 8;
}

static unsigned opaque_effects(Importer *importer, Draft *draft) {
  LLVMValueRef instruction = draft->llvm;
  if (is_bound(draft))
    return EFFECT_ORDERED;
  if (is_governed(draft))
    return EFFECTS_UNKNOWN | EFFECT_MAKES_UNDEF;
  if ((read_flags(draft, &(unsigned){0}) & ALLOWS_CHOICE) && !LLVMIsATerminatorInst(instruction))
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
    if (LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic || LLVMGetVolatile(instruction))
      return EFFECTS_UNKNOWN | (may_have_padding(draft) ? EFFECT_MAKES_UNDEF : 0);
    return EFFECT_ORDERED | EFFECT_READS | (may_have_padding(draft) ? EFFECT_MAKES_UNDEF : 0);
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    if (draft_operand_type(importer, draft, 0).kind != TYPE_PTR)
      return EFFECTS_UNKNOWN;
    draft->operation.size = LLVMStoreSizeOfType(importer->layout, LLVMTypeOf(LLVMGetOperand(instruction, 1)));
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

// The bits of a pointer in a non-integral address space may change at any time, so whatever could look at them is an
// event.
static bool may_see_unstable_bits(Importer *importer, const Draft *draft) {
  bool is_foreign = draft->operation.type.kind == TYPE_FOREIGN;
  VEC_EACH (operand, &draft->operands)
    is_foreign |= import_type(importer, LLVMTypeOf(operand->value)).kind == TYPE_FOREIGN;
  return importer->unstable_spaces.count && is_foreign && !LLVMIsAGetElementPtrInst(draft->llvm);
}

// The printer writes out only what the engine may build or change.
static bool keeps_its_text(Importer *importer, const Draft *draft) {
  return opcode_table[draft->operation.op].form == FORM_FLOAT || draft->operation.op == OP_INSERTVALUE ||
         (draft->operation.op == OP_SELECT && (draft->operation.flags || draft->operation.effects)) ||
         (draft->operation.op == OP_EXTRACTVALUE &&
          !type_is_overflow_pair(importer->module->pool, draft_operand_type(importer, draft, 0)));
}

static void note_scalable(Importer *importer, Draft *draft) {
  Pool *pool = importer->module->pool;
  Operation *operation = &draft->operation;
  Type lane = type_generic_lane(pool, operation->type, importer->module->pointer_bits);
  if (type_equal(lane, operation->type) || operation->effects)
    return;
  if (LLVMIsAInsertElementInst(draft->llvm))
    operation->variant = SCALABLE_INSERT;
  if (LLVMIsAShuffleVectorInst(draft->llvm) && LLVMGetMaskValue(draft->llvm, 0) == 0)
    operation->variant = SCALABLE_SPLAT;
  Draft step = {.llvm = draft->llvm, .operation.type = lane, .operands = draft->operands};
  if (!LLVMIsAGetElementPtrInst(draft->llvm) || !draft_gep(importer, &step))
    return;
  operation->variant = SCALABLE_GEP;
  operation->immediate = pool_intern(pool, &step.operation, sizeof step.operation);
}

static void draft_operation(Importer *importer, Draft *draft) {
  Type type = import_type(importer, LLVMTypeOf(draft->llvm));
  draft->operation = operation_of(opcode_spelled(draft->text), type);
  if (LLVMIsACallInst(draft->llvm)) {
    draft_call(importer, draft);
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(draft->llvm); i++) {
    LLVMValueRef operand = LLVMGetOperand(draft->llvm, (unsigned)i);
    if (!LLVMIsAInlineAsm(operand) && LLVMGetValueKind(operand) != LLVMMetadataAsValueValueKind)
      draft_add_operand(draft, operand);
  }
  bool is_modelled = draft_modelled(importer, draft);
  if (is_modelled && !keeps_its_text(importer, draft))
    return;
  Buffer form = {0};
  draft_add_form(importer, draft, draft->text, 0, &form);
  draft->spelling.form = pool_intern(importer->module->pool, form.items, form.count);
  if (LLVMIsAInvokeInst(draft->llvm) || LLVMIsACallBrInst(draft->llvm))
    draft_invoke_attributes(importer, draft);
  if (!is_modelled) {
    draft->operation = (Operation){.op = OP_OPAQUE, .type = type, .detail = import_signature(importer, &form)};
    draft->operation.effects = (uint16_t)opaque_effects(importer, draft);
    note_scalable(importer, draft);
  }
  vec_free(&form);
}

void draft_instruction(Importer *importer, Draft *draft) {
  draft_operation(importer, draft);
  if (draft->operation.op != OP_OPAQUE)
    return;
  if (draft->attributes.traits & UNCLASSIFIED)
    draft->operation.effects |= EFFECT_EXACT;
  if (may_see_unstable_bits(importer, draft))
    draft->operation.effects |= EFFECT_ORDERED;
}
