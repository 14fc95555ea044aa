// Modules and types.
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

static bool is_overflow_pair(Importer *importer, LLVMTypeRef type) {
  if (!LLVMIsLiteralStruct(type) || LLVMIsPackedStruct(type) || LLVMCountStructElementTypes(type) != 2)
    return false;
  Type result = import_type(importer, LLVMStructGetTypeAtIndex(type, 0));
  return result.kind == TYPE_INT &&
         type_equal(import_type(importer, LLVMStructGetTypeAtIndex(type, 1)), type_with_bits(result, 1));
}

static Type convert_type(Importer *importer, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind: return (Type){.kind = TYPE_VOID};
  case LLVMLabelTypeKind: return (Type){.kind = TYPE_LABEL};
  case LLVMIntegerTypeKind:
    if (LLVMGetIntTypeWidth(type) <= MAX_BITS)
      return type_int(LLVMGetIntTypeWidth(type));
    break;
  case LLVMPointerTypeKind:
    if (!LLVMGetPointerAddressSpace(type))
      return type_ptr(importer->module->pointer_bits);
    break;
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
    if ((element.kind == TYPE_INT || element.kind == TYPE_FLOAT) && LLVMGetVectorSize(type) <= MAX_LANES)
      return type_vector(element, LLVMGetVectorSize(type));
    break;
  }
  case LLVMStructTypeKind:
    if (is_overflow_pair(importer, type))
      return type_pair(import_type(importer, LLVMStructGetTypeAtIndex(type, 0)));
    break;
  default: break;
  }
  return (Type){TYPE_FOREIGN, FOREIGN_BITS, 0, import_type_spelling(importer, type)};
}

Type import_type(Importer *importer, LLVMTypeRef type) {
  uint32_t known = map_get(&importer->type_indices, key_pointer(type));
  if (known)
    return importer->types.items[known - 1];
  vec_push(&importer->types, convert_type(importer, type));
  map_put(&importer->type_indices, key_pointer(type), importer->types.count);
  return vec_last(&importer->types);
}

static void name_global(Importer *importer, LLVMValueRef global, const char *line) {
  const char *name = token_find(line, "@");
  map_put(&importer->global_names, key_pointer(global),
          pool_intern(importer->module->pool, name, (size_t)(token_end(name) - name)));
}

// Addresses are modelled as integers of at most 64 bits that are indexed at their full width.
static const char *unsupported_layout(const Importer *importer, const char *layout) {
  if (LLVMPointerSize(importer->layout) > 8)
    return "pointers wider than 64 bits";
  for (const char *at = layout; *at; at += strcspn(at, "-"), at += *at != 0) {
    if (!starts_with(at, "p:") && !starts_with(at, "p0:"))
      continue;
    unsigned long fields[4] = {0};
    char *end = strchr(at, ':');
    for (size_t i = 0; i < COUNT_OF(fields) && *end == ':'; i++)
      fields[i] = strtoul(end + 1, &end, 10);
    if (fields[3] && fields[3] != fields[0])
      return "an index width other than the pointer width";
  }
  return "";
}

Module *import_module(LLVMModuleRef source, Pool *pool) {
  Module *module = module_new(pool);
  Importer importer = {
      .module = module, .context = LLVMGetModuleContext(source), .layout = LLVMGetModuleDataLayout(source)};
  char *printed = LLVMPrintModuleToString(source);
  module->text = copy_string(printed);
  LLVMDisposeMessage(printed);
  module->triple = pool_string(pool, LLVMGetTarget(source));
  module->data_layout = pool_string(pool, LLVMGetDataLayoutStr(source));
  module->pointer_bits = MIN(8 * LLVMPointerSize(importer.layout), 64);
  module->big_endian = LLVMByteOrder(importer.layout) == LLVMBigEndian;
  listing_build(&importer.listing, module);

  const char **line = importer.listing.globals.items;
  for (LLVMValueRef global = LLVMGetFirstGlobal(source); global; global = LLVMGetNextGlobal(global))
    name_global(&importer, global, *line++);
  line = importer.listing.functions.items;
  for (LLVMValueRef f = LLVMGetFirstFunction(source); f; f = LLVMGetNextFunction(f))
    name_global(&importer, f, *line++);

  Text unsupported = pool_string(pool, unsupported_layout(&importer, LLVMGetDataLayoutStr(source)));
  line = importer.listing.functions.items;
  for (LLVMValueRef f = LLVMGetFirstFunction(source); f; f = LLVMGetNextFunction(f), line++) {
    if (LLVMIsDeclaration(f))
      continue;
    vec_push(&module->functions, import_function(&importer, f, *line));
    if (unsupported)
      vec_last(&module->functions)->unsupported = unsupported;
  }
  listing_free(&importer.listing);
  map_free(&importer.global_names);
  map_free(&importer.global_indices);
  map_free(&importer.type_indices);
  map_free(&importer.library_functions);
  map_free(&importer.values);
  map_free(&importer.named);
  vec_free(&importer.types);
  return module;
}
