#include "engine/llvm/fingerprint.h"

#include "engine/llvm/patch.h"

#include <llvm/Config/llvm-config.h>

static void mix(uint64_t *hash, uint64_t value) {
  static const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15;
  *hash = (*hash ^ value) * GOLDEN_RATIO;
  *hash ^= *hash >> 32;
}

static void mix_attribute(void *hash, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
  mix(hash, key_pointer(attribute) + index);
}

uint32_t header_fingerprint(LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  uint64_t hash = hash_bytes(name, length);
  mix(&hash, key_pointer(LLVMGlobalGetValueType(global)));
  mix(&hash, LLVMGetAlignment(global));
  if (LLVMIsAFunction(global))
    each_attribute(global, mix_attribute, &hash);
  else
    mix(&hash, (uint64_t)LLVMIsGlobalConstant(global));
  return (uint32_t)hash | 1;
}

static uint64_t flags_of(LLVMValueRef v, LLVMOpcode opcode) {
  switch (opcode) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMTrunc: return key_pair((uint32_t)LLVMGetNUW(v), (uint32_t)LLVMGetNSW(v));
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr: return (uint64_t)LLVMGetExact(v);
  case LLVMOr: return (uint64_t)LLVMGetIsDisjoint(v);
  case LLVMZExt:
  case LLVMUIToFP: return (uint64_t)LLVMGetNNeg(v);
  case LLVMGetElementPtr: return key_pointer(LLVMGetGEPSourceElementType(v)) + LLVMGEPGetNoWrapFlags(v);
  case LLVMLoad:
  case LLVMStore: return key_pair(LLVMGetAlignment(v), 2 * LLVMGetOrdering(v) + (uint32_t)LLVMGetVolatile(v));
  case LLVMAlloca: return key_pointer(LLVMGetAllocatedType(v)) + LLVMGetAlignment(v);
  case LLVMFCmp: return LLVMGetFCmpPredicate(v);
#if LLVM_VERSION_MAJOR >= 21
  case LLVMICmp: return key_pair(LLVMGetICmpPredicate(v), (uint32_t)LLVMGetICmpSameSign(v));
#else
  case LLVMICmp: return LLVMGetICmpPredicate(v);
#endif
  case LLVMCall: return key_pair(LLVMGetTailCallKind(v), LLVMGetInstructionCallConv(v));
  default: return 0;
  }
}

static void mix_metadata(uint64_t *hash, LLVMValueRef v) {
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(v, &count);
  for (unsigned i = 0; i < count; i++)
    mix(hash,
        key_pointer(LLVMValueMetadataEntriesGetMetadata(entries, i)) + LLVMValueMetadataEntriesGetKind(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
}

static void mix_instruction(uint64_t *hash, LLVMValueRef v) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(v);
  mix(hash, key_pointer(v) + opcode);
  mix(hash, key_pointer(LLVMTypeOf(v)));
  mix(hash, flags_of(v, opcode));
  mix(hash, LLVMCanValueUseFastMathFlags(v) ? LLVMGetFastMathFlags(v) : 0);
  for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(v); i < count; i++) {
    mix(hash, key_pointer(LLVMGetOperand(v, i)));
    if (opcode == LLVMPHI)
      mix(hash, key_pointer(LLVMGetIncomingBlock(v, i)));
  }
  for (unsigned i = 0; opcode == LLVMShuffleVector && i < LLVMGetNumMaskElements(v); i++)
    mix(hash, (uint64_t)LLVMGetMaskValue(v, i));
#if LLVM_VERSION_MAJOR >= 22 // before which they are operands
  for (unsigned i = 1; opcode == LLVMSwitch && i < LLVMGetNumSuccessors(v); i++)
    mix(hash, key_pointer(LLVMGetSwitchCaseValue(v, i)));
#endif
  if (opcode == LLVMCall || opcode == LLVMInvoke)
    each_attribute(v, mix_attribute, hash);
  if (LLVMHasMetadata(v))
    mix_metadata(hash, v);
}

uint32_t body_fingerprint(LLVMValueRef function) {
  uint64_t hash = header_fingerprint(function);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
    mix(&hash, key_pointer(block));
    for (LLVMValueRef v = LLVMGetFirstInstruction(block); v; v = LLVMGetNextInstruction(v))
      mix_instruction(&hash, v);
  }
  return (uint32_t)hash | 1;
}
