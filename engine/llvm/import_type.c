// Types.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

Text import_type_spelling(Importer *importer, LLVMTypeRef type) {
  char *printed = LLVMPrintTypeToString(type);
  size_t length =
      *printed == '%' ? (size_t)(token_end(printed) - printed) : strlen(printed); // a named type comes with its body
  Text spelling = pool_intern(importer->module->pool, printed, length);
  LLVMDisposeMessage(printed);
  return spelling;
}

// A target's own type may stand for a scalable vector.
bool type_has_fixed_size(Importer *importer, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMScalableVectorTypeKind:
  case LLVMTargetExtTypeKind: return false;
  case LLVMArrayTypeKind: return type_has_fixed_size(importer, LLVMGetElementType(type));
  case LLVMStructTypeKind:
    for (unsigned i = 0;
         !map_get(&importer->fixed_structures, key_pointer(type)) && i < LLVMCountStructElementTypes(type); i++)
      if (!type_has_fixed_size(importer, LLVMStructGetTypeAtIndex(type, i)))
        return false;
    map_add(&importer->fixed_structures, key_pointer(type));
    return true;
  default: return true;
  }
}

uint64_t type_member_count(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
  case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
  default: return LLVMGetVectorSize(type);
  }
}

LLVMTypeRef type_member(LLVMTypeRef type, unsigned index) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

static Type foreign(Importer *importer, LLVMTypeRef type) {
  return (Type){TYPE_FOREIGN, FOREIGN_BITS, 0, import_type_spelling(importer, type)};
}

static Type convert_aggregate(Importer *importer, LLVMTypeRef type) {
  Pool *pool = importer->module->pool;
  Type fields[MAX_SCALARS];
  unsigned count = 0, scalars = 0;
  for (unsigned i = 0; i < type_member_count(type); i++) {
    Type member = import_type(importer, type_member(type, i));
    scalars += type_scalars(member);
    if (member.kind == TYPE_FOREIGN || scalars > MAX_SCALARS)
      return foreign(importer, type);
    for (unsigned k = 0; k < type_field_count(pool, member); k++)
      fields[count++] = type_field(pool, member, k);
  }
  return count ? type_aggregate(pool, import_type_spelling(importer, type), fields, count) : foreign(importer, type);
}

// Objects lie in address space 0, so another space is modelled only if its addresses fit there.
static Type convert_pointer(Importer *importer, LLVMTypeRef type) {
  unsigned space = LLVMGetPointerAddressSpace(type);
  if (!space)
    return type_ptr(importer->module->pointer_bits);
  uint64_t bits = LLVMSizeOfTypeInBits(importer->layout, type);
  uint32_t index_bits = map_get(&importer->index_widths, space);
  if (bits > importer->module->pointer_bits || bits % 8 || bits < MIN_ADDRESS_BITS ||
      (index_bits && index_bits < MIN_ADDRESS_BITS) || map_get(&importer->unstable_spaces, space))
    return foreign(importer, type);
  return (Type){TYPE_PTR, (uint8_t)bits, 0, import_type_spelling(importer, type)};
}

unsigned import_narrow_index(Importer *importer, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind
             ? map_get(&importer->index_widths, LLVMGetPointerAddressSpace(type))
             : 0;
}

static Type convert_type(Importer *importer, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind: return (Type){.kind = TYPE_VOID};
  case LLVMLabelTypeKind: return (Type){.kind = TYPE_LABEL};
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= MAX_BITS ? type_int(LLVMGetIntTypeWidth(type)) : foreign(importer, type);
  case LLVMPointerTypeKind: return convert_pointer(importer, type);
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
  case LLVMX86_FP80TypeKind:
  case LLVMFP128TypeKind:
    return (Type){TYPE_FLOAT, (uint8_t)LLVMSizeOfTypeInBits(importer->layout, type), 0,
                  import_type_spelling(importer, type)};
  case LLVMVectorTypeKind: {
    Type element = import_type(importer, LLVMGetElementType(type));
    return element.kind != TYPE_FOREIGN && LLVMGetVectorSize(type) <= MAX_LANES
               ? type_vector(element, LLVMGetVectorSize(type))
               : foreign(importer, type);
  }
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind: return convert_aggregate(importer, type);
  default: return foreign(importer, type);
  }
}

Type import_type(Importer *importer, LLVMTypeRef type) {
  uint32_t known = map_get(&importer->type_indices, key_pointer(type));
  if (known)
    return importer->types.items[known - 1];
  Type converted = convert_type(importer, type);
  vec_push(&importer->types, converted);
  map_put(&importer->type_indices, key_pointer(type), importer->types.count);
  return converted;
}
