// What a call that is not modelled may do.
#include "engine/llvm/call.h"

#include "engine/ir/token.h"

#include <llvm-c/Transforms/PassBuilder.h>

static bool promises(const Call *call, const char *word) { return words_include(buffer_string(&call->promises), word); }
static bool is_intrinsic(const Call *call) { return call->callee && LLVMGetIntrinsicID(call->callee); }

static bool calls_intrinsic(const Call *call, const char *name) {
  return is_intrinsic(call) && starts_with(token_find(call->declaration, "@"), name);
}

// The effects that a "memory(read, argmem: readwrite)" leaves. An allocator's own state is inaccessible, so whatever
// writes that may free.
static unsigned allowed_by(const char *word, bool may_be_allocator) {
  unsigned allowed = ~(unsigned)(EFFECT_READS | EFFECT_WRITES | EFFECT_FREES);
  for (const char *at = word + strlen("memory("); *at && *at != ')'; at += strcspn(at, ",)"), at += strspn(at, ", ")) {
    const char *access = *token_end(at) == ':' ? token_end(at) + 2 : at;
    bool writes = starts_with(access, "write") || starts_with(access, "readwrite");
    if (starts_with(at, "inaccessiblemem") || starts_with(at, "target_mem"))
      allowed |= writes && may_be_allocator ? EFFECT_FREES : 0;
    else
      allowed |= (starts_with(access, "read") ? EFFECT_READS : 0U) | (writes ? EFFECT_WRITES | EFFECT_FREES : 0U);
  }
  return allowed;
}

// LLVM's list of library functions has no C interface, but its inferattrs pass gives each of them an attribute.
static bool is_library_function(Importer *importer, LLVMValueRef callee) {
  uint32_t known = map_get(&importer->library_functions, key_pointer(callee));
  if (known)
    return known - 1;
  size_t length;
  LLVMModuleRef scratch = LLVMModuleCreateWithNameInContext("", importer->context);
  LLVMSetTarget(scratch, LLVMGetTarget(LLVMGetGlobalParent(callee)));
  LLVMSetModuleDataLayout(scratch, importer->layout);
  LLVMValueRef bare = LLVMAddFunction(scratch, LLVMGetValueName2(callee, &length), LLVMGlobalGetValueType(callee));
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  REQUIRE(!LLVMRunPasses(scratch, "inferattrs", NULL, options));
  bool is_known = LLVMGetAttributeCountAtIndex(bare, (LLVMAttributeIndex)LLVMAttributeFunctionIndex) != 0;
  LLVMDisposePassBuilderOptions(options);
  LLVMDisposeModule(scratch);
  map_put(&importer->library_functions, key_pointer(callee), 1U + is_known);
  return is_known;
}

// Whether a callee that returns anything at all, and does nothing, is one that the call could really have.
static bool admits_stub(Importer *importer, const Draft *draft, const Call *call) {
  bool returns_wrongly = promises(call, "noreturn") && !LLVMIsAUnreachableInst(LLVMGetNextInstruction(draft->llvm));
  return call->callee && LLVMIsDeclaration(call->callee) &&
         !starts_with(token_find(call->declaration, "@"), "@llvm.") && !LLVMGetNumOperandBundles(draft->llvm) &&
         !returns_wrongly && !call->copies_argument && !(call->demands & (DEMAND_OF_VALUE | DEMAND_OF_STATE)) &&
         !promises(call, "noalias") &&
         LLVMGetInstructionCallConv(draft->llvm) == LLVMGetFunctionCallConv(call->callee) &&
         !is_library_function(importer, call->callee);
}

// Any body may freeze or make a NaN. Of the intrinsics, only those on floating point and a few queries are free to.
static bool chooses(Importer *importer, const Draft *draft, const Call *call) {
  bool on_integers = draft->is.type.kind == TYPE_INT || draft->is.type.kind == TYPE_PTR;
  VEC_EACH (operand, &draft->operands)
    on_integers &= import_type(importer, LLVMTypeOf(operand->value)).kind != TYPE_FLOAT;
  return type_cells(draft->is.type) &&
         (!is_intrinsic(call) || !on_integers || calls_intrinsic(call, "@llvm.objectsize.") ||
          calls_intrinsic(call, "@llvm.is.constant."));
}

// LLVM knows these by name, so a bare declaration says as much as one with attributes.
static bool is_library_allocator(Importer *importer, const Call *call) {
  size_t length;
  const char *name = call->callee ? LLVMGetValueName2(call->callee, &length) : "";
  return starts_with(name, "_Zn") || starts_with(name, "??2") || starts_with(name, "??_U") ||
         ((strstr(name, "alloc") || strstr(name, "memalign")) && is_library_function(importer, call->callee));
}

unsigned call_effects(Importer *importer, const Draft *draft, const Call *call) {
  bool binds = call->demands & DEMANDS_BINDING, touches_nothing = false, limits_memory = false;
  if (calls_intrinsic(call, "@llvm.assume("))
    return EFFECT_CALL | (binds || strstr(call->signature.items, "\"dereferenceable") ? EFFECT_ORDERED : EFFECT_TRAPS);
  unsigned effects = EFFECTS_UNKNOWN;
  const char *list = buffer_string(&call->promises), *word;
  while (!LLVMGetNumOperandBundles(draft->llvm) && words_next(&list, &word)) {
    if (!starts_with(word, "memory("))
      continue;
    limits_memory = true;
    touches_nothing |= starts_with(word, "memory(none)");
    effects &= allowed_by(word, !is_intrinsic(call));
  }
  if (call->copies_argument)
    effects |= EFFECT_READS; // the copy is made by the call, whatever the callee does
  if (promises(call, "nofree") && !is_intrinsic(call))
    effects &= ~(unsigned)EFFECT_FREES; // lifetime.end ends an object too
  if (promises(call, "nounwind"))
    effects &= ~(unsigned)(EFFECT_UNWINDS | (promises(call, "willreturn") ? EFFECT_STOPS : 0));
  if (touches_nothing && !binds && !(effects & (EFFECT_STOPS | EFFECT_READS)) &&
      (call->callee || !LLVMIsAInlineAsm(LLVMGetCalledValue(draft->llvm))))
    effects =
        (promises(call, "speculatable") ? 0U : EFFECT_TRAPS) | (chooses(importer, draft, call) ? EFFECT_CHOOSES : 0U);

  bool result_is_free = !(effects & EFFECT_ORDERED) || (effects & EFFECT_WRITES);
  if (result_is_free && admits_stub(importer, draft, call))
    effects |=
        EFFECT_OPEN | (limits_memory || call->limits_arguments || promises(call, "willreturn") ? 0 : EFFECT_PLAIN);
  if (call->callee && LLVMIsDeclaration(call->callee) && starts_with(token_find(call->declaration, "@"), "@free(") &&
      (effects & EFFECT_FREES) && is_library_function(importer, call->callee))
    effects |= EFFECT_IS_FREE;
  bool allocates = strstr(buffer_string(&call->promises), "allockind(") || promises(call, "noalias") ||
                   is_library_allocator(importer, call);
  if (allocates || (is_intrinsic(call) && (effects & EFFECT_WRITES)) ||
      (call->callee ? !LLVMIsDeclaration(call->callee) : LLVMIsAConstant(LLVMGetCalledValue(draft->llvm)) != NULL))
    effects |= EFFECT_MAKES_UNDEF;
  return effects | EFFECT_CALL;
}
