// LLVM numbers the metadata of a whole module to print any part of it. A copy in an empty module costs only its own
// size.
#include "engine/llvm/patch.h"

#include "engine/llvm/snapshot.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

typedef struct {
  Map places; // from an original to 1 + the place of its copy
  VEC(LLVMValueRef) copies;
  LLVMBuilderRef builder;
} Copier;

static const char *name_of(LLVMValueRef value) { return LLVMGetValueName2(value, &(size_t){0}); }

static void note_copy(Copier *copier, LLVMValueRef original, LLVMValueRef copy) {
  vec_push(&copier->copies, copy);
  map_put(&copier->places, key_pointer(original), copier->copies.count);
}

static LLVMValueRef copy_of(const Copier *copier, LLVMValueRef original) {
  uint32_t place = map_get(&copier->places, key_pointer(original));
  return place ? copier->copies.items[place - 1] : original;
}

static LLVMBasicBlockRef copy_of_block(const Copier *copier, LLVMBasicBlockRef block) {
  return LLVMValueAsBasicBlock(copy_of(copier, LLVMBasicBlockAsValue(block)));
}

void each_attribute(LLVMValueRef v, void (*visit)(void *state, LLVMAttributeIndex index, LLVMAttributeRef attribute),
                    void *state) {
  VEC(LLVMAttributeRef) attributes = {0};
  bool is_function = LLVMIsAFunction(v);
  unsigned arguments = is_function ? LLVMCountParams(v) : LLVMGetNumArgOperands(v);
  for (LLVMAttributeIndex index = (LLVMAttributeIndex)LLVMAttributeFunctionIndex; index != arguments + 1; index++) {
    attributes.count = 0;
    vec_extend(&attributes, (is_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount)(v, index));
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(v, index, attributes.items);
    VEC_EACH (attribute, &attributes)
      visit(state, index, *attribute);
  }
  vec_free(&attributes);
}

static void add_attribute(void *function, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
  LLVMAddAttributeAtIndex(function, index, attribute);
}

static LLVMValueRef copy_header(LLVMModuleRef module, LLVMValueRef original) {
  LLVMValueRef copy = LLVMAddFunction(module, name_of(original), LLVMGlobalGetValueType(original));
  LLVMSetLinkage(copy, LLVMGetLinkage(original));
  LLVMSetVisibility(copy, LLVMGetVisibility(original));
  LLVMSetDLLStorageClass(copy, LLVMGetDLLStorageClass(original));
  LLVMSetUnnamedAddress(copy, LLVMGetUnnamedAddress(original));
  LLVMSetFunctionCallConv(copy, LLVMGetFunctionCallConv(original));
  LLVMSetAlignment(copy, LLVMGetAlignment(original));
  LLVMSetGC(copy, LLVMGetGC(original));
  if (LLVMGetSection(original))
    LLVMSetSection(copy, LLVMGetSection(original));
  if (LLVMHasPersonalityFn(original))
    LLVMSetPersonalityFn(copy, LLVMGetPersonalityFn(original));
  if (LLVMHasPrefixData(original))
    LLVMSetPrefixData(copy, LLVMGetPrefixData(original));
  if (LLVMHasPrologueData(original))
    LLVMSetPrologueData(copy, LLVMGetPrologueData(original));
  each_attribute(original, add_attribute, copy);
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(original, &count);
  for (unsigned i = 0; i < count; i++)
    LLVMGlobalSetMetadata(copy, LLVMValueMetadataEntriesGetKind(entries, i),
                          LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
  return copy;
}

// The C API cannot change the blocks of a cloned phi.
static LLVMValueRef copy_empty_phi(const Copier *copier, LLVMValueRef phi) {
  LLVMValueRef copy = LLVMBuildPhi(copier->builder, LLVMTypeOf(phi), name_of(phi));
  if (LLVMCanValueUseFastMathFlags(phi))
    LLVMSetFastMathFlags(copy, LLVMGetFastMathFlags(phi));
  LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(phi));
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(phi, &count);
  for (unsigned i = 0; i < count; i++)
    LLVMSetMetadata(
        copy, LLVMValueMetadataEntriesGetKind(entries, i),
        LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(phi)), LLVMValueMetadataEntriesGetMetadata(entries, i)));
  LLVMDisposeValueMetadataEntries(entries);
  return copy;
}

static void copy_block(Copier *copier, LLVMValueRef function, LLVMBasicBlockRef block) {
  LLVMBasicBlockRef own =
      LLVMAppendBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(function)), function, LLVMGetBasicBlockName(block));
  note_copy(copier, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(own));
  LLVMPositionBuilderAtEnd(copier->builder, own);
  for (LLVMValueRef v = LLVMGetFirstInstruction(block); v; v = LLVMGetNextInstruction(v)) {
    note_copy(copier, v, LLVMIsAPHINode(v) ? copy_empty_phi(copier, v) : LLVMInstructionClone(v));
    if (!LLVMIsAPHINode(v))
      LLVMInsertIntoBuilderWithName(copier->builder, vec_last(&copier->copies), name_of(v));
  }
}

static void copy_operands(const Copier *copier, LLVMValueRef original) {
  LLVMValueRef copy = copy_of(copier, original);
  bool is_phi = LLVMIsAPHINode(original);
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(original); i++) {
    LLVMValueRef operand = copy_of(copier, LLVMGetOperand(original, i));
    if (is_phi)
      LLVMAddIncoming(copy, &operand, (LLVMBasicBlockRef[]){copy_of_block(copier, LLVMGetIncomingBlock(original, i))},
                      1);
    else
      LLVMSetOperand(copy, i, operand);
  }
}

// The copy's uses of globals and constants go with it, which leaves their use lists in the order that they had.
char *patch_print(LLVMValueRef function) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext(PATCH_NAME, context);
  LLVMSetModuleDataLayout(module, LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)));
  Copier copier = {.builder = LLVMCreateBuilderInContext(context)};
  LLVMValueRef copy = copy_header(module, function);
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    const char *name = name_of(LLVMGetParam(function, i));
    LLVMSetValueName2(LLVMGetParam(copy, i), name, strlen(name));
    note_copy(&copier, LLVMGetParam(function, i), LLVMGetParam(copy, i));
  }
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
    copy_block(&copier, copy, block);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef v = LLVMGetFirstInstruction(block); v; v = LLVMGetNextInstruction(v))
      copy_operands(&copier, v);
  char *printed = LLVMPrintModuleToString(module);
  LLVMDisposeBuilder(copier.builder);
  LLVMDisposeModule(module);
  map_free(&copier.places);
  vec_free(&copier.copies);
  return printed;
}
