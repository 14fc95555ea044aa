// The instructions whose meaning depends on the data layout.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

bool draft_gep(Importer *importer, Draft *draft) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(draft->llvm);
  if (draft->operation.type.kind != TYPE_PTR || !type_has_fixed_size(importer, type))
    return false;
  for (uint32_t i = 1; i < draft->operands.count; i++)
    if (type_generic_lane(importer->module->pool, draft_operand_type(importer, draft, i),
                          importer->module->pointer_bits)
                .kind != TYPE_INT ||
        (i > 1 && draft_operand_type(importer, draft, i).kind == TYPE_FOREIGN &&
         LLVMIsAConstant(draft->operands.items[i].value) && !LLVMIsNull(draft->operands.items[i].value)))
      return false;
  draft->spelling.element = import_type_spelling(importer, type);
  VEC(GepStep) steps = {0};
  for (uint32_t i = 1; i < draft->operands.count; i++) {
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      LLVMValueRef index = draft->operands.items[i].value; // a splat, if it is a vector
      if (draft_operand_type(importer, draft, i).lanes)
        index = LLVMGetAggregateElement(index, 0);
      unsigned field = LLVMIsNull(index) ? 0 : (unsigned)LLVMConstIntGetZExtValue(index);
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
  draft->operation.op = OP_GEP;
  draft->operation.immediate = import_narrow_index(importer, LLVMTypeOf(draft->llvm));
  draft->operation.flags =
      (uint16_t)((flags & LLVMGEPFlagInBounds ? FLAG_INBOUNDS | FLAG_NUSW : 0) |
                 (flags & LLVMGEPFlagNUSW ? FLAG_NUSW : 0) | (flags & LLVMGEPFlagNUW ? FLAG_NUW : 0));
  draft->operation.detail = pool_intern(importer->module->pool, steps.items, steps.count * sizeof(GepStep));
  vec_free(&steps);
  return true;
}

static void add_field_offsets(Importer *importer, LLVMTypeRef type, uint64_t offset, Buffer *offsets) {
  if (import_type(importer, type).kind != TYPE_AGGREGATE) {
    buffer_append(offsets, &offset, sizeof offset);
    return;
  }
  for (unsigned i = 0; i < type_member_count(type); i++)
    add_field_offsets(importer, type_member(type, i),
                      offset + (LLVMGetTypeKind(type) == LLVMStructTypeKind
                                    ? LLVMOffsetOfElement(importer->layout, type, i)
                                    : i * LLVMABISizeOfType(importer->layout, type_member(type, i))),
                      offsets);
}

static void draft_fields(Importer *importer, Draft *draft, LLVMTypeRef type) {
  Buffer offsets = {0};
  add_field_offsets(importer, type, 0, &offsets);
  draft->operation.detail = pool_intern(importer->module->pool, offsets.items, offsets.count);
  draft->operation.size = LLVMStoreSizeOfType(importer->layout, type);
  vec_free(&offsets);
}

bool draft_access(Importer *importer, Draft *draft) {
  bool is_store = draft->operation.op == OP_STORE;
  LLVMTypeRef accessed = LLVMTypeOf(is_store ? LLVMGetOperand(draft->llvm, 0) : draft->llvm);
  // The bits above a narrow index are no part of the address, and may mean anything to an access.
  if (import_type(importer, accessed).kind == TYPE_FOREIGN ||
      import_narrow_index(importer, LLVMTypeOf(LLVMGetOperand(draft->llvm, is_store))) ||
      draft_operand_type(importer, draft, is_store).kind != TYPE_PTR)
    return false;
  if (import_type(importer, accessed).kind == TYPE_AGGREGATE)
    draft_fields(importer, draft, accessed);
  draft->operation.align_log2 =
      (uint8_t)bits_trailing_zeros(LLVMGetAlignment(draft->llvm) ? LLVMGetAlignment(draft->llvm) : (Bits)1 << 32);
  if (LLVMGetVolatile(draft->llvm))
    draft->operation.flags |= FLAG_VOLATILE;
  if (LLVMGetOrdering(draft->llvm) == LLVMAtomicOrderingNotAtomic)
    return true;
  const char *address = token_find(draft->text, ",") + 1, *end = token_find(address, ",");
  const char *scope = strstr(address, " syncscope("), *ordering = end;
  while (ordering[-1] != ' ')
    ordering--;
  if (scope && scope < end)
    ordering = scope + 1;
  draft->operation.flags |= FLAG_ATOMIC;
  draft->operation.detail = pool_intern(importer->module->pool, ordering, (size_t)(end - ordering));
  return true;
}

bool draft_alloca(Importer *importer, Draft *draft) {
  LLVMTypeRef type = LLVMGetAllocatedType(draft->llvm);
  if (!type_is_default_pointer(draft->operation.type) || !type_has_fixed_size(importer, type) ||
      !type_is_scalar_int(draft_operand_type(importer, draft, 0)) || starts_with(draft->text, "alloca inalloca ") ||
      starts_with(draft->text, "alloca swifterror ") || !LLVMGetAlignment(draft->llvm))
    return false;
  draft->operation.size = LLVMABISizeOfType(importer->layout, type);
  draft->operation.align_log2 = (uint8_t)bits_trailing_zeros(LLVMGetAlignment(draft->llvm));
  draft->spelling.element = import_type_spelling(importer, type);
  return true;
}
