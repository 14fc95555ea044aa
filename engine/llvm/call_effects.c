// What a call that is not modelled may do.
#include "engine/llvm/call.h"

#include "engine/ir/token.h"

#include <llvm-c/Transforms/PassBuilder.h>

static bool has_attribute(const Draft *draft, const char *name) {
  return words_find(buffer_string(&draft->attributes.unmodelled), name);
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

// LLVM's list of library functions has no C interface, but its inferattrs pass gives each of them an attribute: nofree,
// if nothing else. That leaves the deallocators.
bool callee_is_library_function(Importer *importer, LLVMValueRef callee) {
  size_t length;
  const char *name = LLVMGetValueName2(callee, &length);
  if (starts_with(name, "_Zd") || starts_with(name, "??3") || starts_with(name, "??_V") ||
      starts_with(name, "__kmpc_free"))
    return true;
  uint32_t known = map_get(&importer->library_functions, key_pointer(callee));
  if (known)
    return known - 1;
  LLVMModuleRef scratch = LLVMModuleCreateWithNameInContext("", importer->context);
  LLVMSetTarget(scratch, LLVMGetTarget(LLVMGetGlobalParent(callee)));
  LLVMSetModuleDataLayout(scratch, importer->layout);
  LLVMValueRef bare = LLVMAddFunction(scratch, name, LLVMGlobalGetValueType(callee));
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
  bool returns_wrongly =
      has_attribute(draft, "noreturn") && !LLVMIsAUnreachableInst(LLVMGetNextInstruction(draft->llvm));
  return call->callee && LLVMIsDeclaration(call->callee) &&
         !starts_with(token_find(call->declaration, "@"), "@llvm.") && !LLVMGetNumOperandBundles(draft->llvm) &&
         !returns_wrongly &&
         !((call->own_traits | call->argument_traits) &
           (MAKES_POISON | ALLOWS_CHOICE | BY_STATE | IN_MEMORY | CONTROL_DEPENDENT)) &&
         !has_attribute(draft, "noalias") &&
         LLVMGetInstructionCallConv(draft->llvm) == LLVMGetFunctionCallConv(call->callee) &&
         !callee_is_library_function(importer, call->callee);
}

static bool is_fixed_point(const Call *call) {
  return call_is_intrinsic(call) && strstr(LLVMGetValueName2(call->callee, &(size_t){0}), ".fix.");
}

static bool is_integral(Type type) { return type.kind == TYPE_INT || type.kind == TYPE_PTR; }

// Any body may freeze or make a NaN. Of the intrinsics, only those on floating point, those that may round or sum in
// any order, and a few queries are free to.
static bool chooses(Importer *importer, const Draft *draft, const Call *call) {
  bool on_integers = is_integral(draft->operation.type);
  VEC_EACH (operand, &draft->operands)
    on_integers &= is_integral(import_type(importer, LLVMTypeOf(operand->value)));
  return type_scalars(draft->operation.type) && !calls_intrinsic(call, "@llvm.experimental.gc.relocate.") &&
         (!call_is_intrinsic(call) || !on_integers || calls_intrinsic(call, "@llvm.objectsize.") ||
          calls_intrinsic(call, "@llvm.is.constant.") || calls_intrinsic(call, "@llvm.vector.partial.reduce.") ||
          is_fixed_point(call));
}

// The promise of a function in this module may be the very thing that is being checked. And the LangRef gives the
// predicated and the fixed-point intrinsics and cttz.elts undefined behaviour, although LLVM declares them
// speculatable.
static bool is_speculatable(const Draft *draft, const Call *call) {
  size_t length;
  const char *name = call_is_intrinsic(call) ? LLVMGetValueName2(call->callee, &length) : "";
  return has_attribute(draft, "speculatable") && !call->promises_more && call_reaches_declaration(call) &&
         !strstr(name, ".vp.") && !strstr(name, ".cttz.elts.") && !is_fixed_point(call);
}

// LLVM knows these by name, so a bare declaration says as much as one with attributes.
static bool is_library_allocator(Importer *importer, const Call *call) {
  size_t length;
  const char *name = call->callee ? LLVMGetValueName2(call->callee, &length) : "";
  return starts_with(name, "_Zn") || starts_with(name, "??2") || starts_with(name, "??_U") ||
         ((strstr(name, "alloc") || strstr(name, "memalign")) && callee_is_library_function(importer, call->callee));
}

// Whether a stub may also write, free and stop as it likes.
static bool limits_stub(const Draft *draft, const Call *call) {
  const char *list = buffer_string(&draft->attributes.unmodelled), *word;
  while (words_next(&list, &word))
    if (!(attribute_traits(word) & KEPT_BY_STUBS) && !attribute_is(word, "nofree"))
      return true;
  return call->argument_traits & MAKES_UB;
}

// Without `align`, it is not settled how a masked access is aligned.
static bool is_plain_masked_access(Importer *importer, const Draft *draft, const Call *call, bool is_store) {
  Type data = is_store ? draft_operand_type(importer, draft, 0) : draft->operation.type;
  return data.lanes && data.bits % 8 == 0 && data.kind != TYPE_FOREIGN && strstr(call->signature.items, " aligned") &&
         type_is_default_pointer(type_element(draft_operand_type(importer, draft, is_store)));
}

static bool is_plain_transfer(Importer *importer, const Draft *draft, bool fills) {
  return type_is_default_pointer(draft_operand_type(importer, draft, 0)) &&
         (fills || type_is_default_pointer(draft_operand_type(importer, draft, 1))) &&
         draft_operand_type(importer, draft, 2).kind == TYPE_INT;
}

static KnownCall known_intrinsic(const Call *call) {
  static const struct {
    const char *prefix;
    KnownCall known;
  } intrinsics[] = {{"@llvm.memset.p0.", CALL_MEMSET},
                    {"@llvm.memset.inline.", CALL_MEMSET},
                    {"@llvm.memcpy.p0.", CALL_MEMCPY},
                    {"@llvm.memcpy.inline.", CALL_MEMCPY},
                    {"@llvm.memmove.p0.", CALL_MEMMOVE},
                    {"@llvm.masked.load.", CALL_MASKED_LOAD},
                    {"@llvm.masked.store.", CALL_MASKED_STORE},
                    {"@llvm.masked.gather.", CALL_MASKED_LOAD},
                    {"@llvm.masked.scatter.", CALL_MASKED_STORE},
                    {"@llvm.launder.invariant.group.", CALL_IDENTITY},
                    {"@llvm.strip.invariant.group.", CALL_IDENTITY},
                    {"@llvm.experimental.gc.relocate.", CALL_RELOCATE},
                    {"@llvm.experimental.guard(", CALL_GUARD},
                    {"@llvm.stacksave", CALL_STACK},
                    {"@llvm.stackrestore", CALL_STACK},
                    {"@llvm.lifetime.start", CALL_LIFETIME_START},
                    {"@llvm.lifetime.end", CALL_LIFETIME_END},
                    {"@llvm.experimental.noalias.scope.decl", CALL_SCOPE_DECLARATION}};
  for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
    if (calls_intrinsic(call, intrinsics[i].prefix))
      return intrinsics[i].known;
  return CALL_OTHER;
}

// What LLVM declares of it only restates that meaning.
static bool has_only_its_own_meaning(const Draft *draft, const Call *call) {
  unsigned beyond = MUST_MATCH | BY_STATE | ALLOWS_CHOICE | MAKES_POISON;
  return (draft->operation.effects & EFFECT_AS_DECLARED) && !call->promises_more &&
         !(call->own_traits & (beyond | PINS)) && !(call->argument_traits & ((beyond & ~(unsigned)IS_ABI) | IN_MEMORY));
}

KnownCall call_known(Importer *importer, const Draft *draft, const Call *call) {
  KnownCall known = known_intrinsic(call);
  if (known > CALL_MASKED_STORE)
    return known;
  if (known) {
    bool is_plain = known >= CALL_MASKED_LOAD
                        ? is_plain_masked_access(importer, draft, call, known == CALL_MASKED_STORE)
                        : is_plain_transfer(importer, draft, known == CALL_MEMSET);
    return is_plain && has_only_its_own_meaning(draft, call) ? known : CALL_OTHER;
  }
  if (has_only_its_own_meaning(draft, call) && (known = library_transfer(importer, draft, call)))
    return known;
  bool is_free = call->callee && LLVMIsDeclaration(call->callee) &&
                 starts_with(token_find(call->declaration, "@"), "@free(") &&
                 (draft->operation.effects & EFFECT_FREES) && call_is_builtin(importer, draft, call);
  return is_free ? CALL_FREE : CALL_OTHER;
}

// An intrinsic that accesses memory says so in an argument of one bit.
static bool may_be_volatile(const Draft *draft, const Call *call, unsigned effects) {
  for (unsigned i = 0; call_is_intrinsic(call) && i < LLVMGetNumArgOperands(draft->llvm); i++) {
    LLVMValueRef flag = LLVMIsAConstantInt(LLVMGetOperand(draft->llvm, i));
    if (flag && LLVMGetTypeKind(LLVMTypeOf(flag)) == LLVMIntegerTypeKind &&
        LLVMGetIntTypeWidth(LLVMTypeOf(flag)) == 1 && LLVMConstIntGetZExtValue(flag))
      return effects & (EFFECT_READS | EFFECT_WRITES);
  }
  return false;
}

static bool wraps_external_call(Importer *importer, const Draft *draft, const Call *call) {
  LLVMValueRef wrapped = calls_intrinsic(call, "@llvm.experimental.gc.statepoint.")
                             ? LLVMIsAFunction(LLVMGetOperand(draft->llvm, 2))
                             : NULL;
  return wrapped && LLVMIsDeclaration(wrapped) && !LLVMGetIntrinsicID(wrapped) &&
         !LLVMGetAttributeCountAtIndex(wrapped, (LLVMAttributeIndex)LLVMAttributeFunctionIndex) &&
         !callee_is_library_function(importer, wrapped);
}

unsigned call_effects(Importer *importer, const Draft *draft, const Call *call) {
  bool binds = call_is_bound(call), touches_nothing = false;
  if ((call->own_traits | call->argument_traits) & UNCLASSIFIED)
    return EFFECTS_UNKNOWN | EFFECT_MAKES_UNDEF | EFFECT_EXACT | EFFECT_CALL;
  if (calls_intrinsic(call, "@llvm.assume("))
    return EFFECT_CALL | (binds || strstr(call->signature.items, "\"dereferenceable") ? EFFECT_ORDERED : EFFECT_TRAPS);
  unsigned effects = EFFECTS_UNKNOWN;
  const char *list = buffer_string(&draft->attributes.unmodelled), *word;
  while (!LLVMGetNumOperandBundles(draft->llvm) && words_next(&list, &word)) {
    if (!starts_with(word, "memory("))
      continue;
    touches_nothing |= starts_with(word, "memory(none)");
    effects &= allowed_by(word, !call_is_intrinsic(call));
  }
  if (call->argument_traits & COPIES)
    effects |= EFFECT_READS; // the copy is made by the call, whatever the callee does
  if (call->argument_traits & CLOBBERS)
    effects |= EFFECT_WRITES;
  // A callee that synchronizes may have another thread do the freeing.
  if (has_attribute(draft, "nofree") && has_attribute(draft, "nosync") && !call_is_intrinsic(call))
    effects &= ~(unsigned)EFFECT_FREES; // lifetime.end ends an object too
  if (has_attribute(draft, "nounwind"))
    effects &= ~(unsigned)(EFFECT_UNWINDS | (has_attribute(draft, "willreturn") ? EFFECT_STOPS : 0));
  if (touches_nothing && !binds && !(effects & (EFFECT_STOPS | EFFECT_READS)) &&
      (call->callee || !LLVMIsAInlineAsm(LLVMGetCalledValue(draft->llvm))))
    effects =
        (is_speculatable(draft, call) ? 0U : EFFECT_TRAPS) | (chooses(importer, draft, call) ? EFFECT_CHOOSES : 0U);

  bool result_is_free = !(effects & EFFECT_ORDERED) || (effects & EFFECT_WRITES);
  if (result_is_free && admits_stub(importer, draft, call))
    effects |= EFFECT_OPEN | (limits_stub(draft, call) ? 0 : EFFECT_PLAIN);
  bool allocates =
      has_attribute(draft, "allockind") || has_attribute(draft, "noalias") || is_library_allocator(importer, call);
  bool yields_undef =
      calls_intrinsic(call, "@llvm.experimental.vp.splice.") || calls_intrinsic(call, "@llvm.type.checked.load");
  if (allocates || yields_undef ||
      (call_is_intrinsic(call) && (effects & EFFECT_WRITES) && !wraps_external_call(importer, draft, call)) ||
      (call->callee ? !LLVMIsDeclaration(call->callee) : LLVMIsAConstant(LLVMGetCalledValue(draft->llvm)) != NULL))
    effects |= EFFECT_MAKES_UNDEF;
  return effects | EFFECT_CALL |
         (LLVMGetNumOperandBundles(draft->llvm) || call->is_mismatched || may_be_volatile(draft, call, effects)
              ? 0
              : EFFECT_AS_DECLARED);
}
