// A call that is being imported. Internal to this folder.
#pragma once

#include "engine/llvm/import.h"

#include "engine/ir/token.h"

typedef struct {
  LLVMValueRef callee;     // NULL for an indirect call or inline assembly
  const char *declaration; // the callee's header
  const char *arguments, *arguments_end;
  Buffer form, signature;
  unsigned own_traits;      // of the attributes and metadata of the call and its result, and of the callee's
  unsigned argument_traits; // likewise, of the arguments
  bool is_mismatched;       // it passes something in another way than its callee takes it
  bool promises_more;       // the call has an attribute that makes undefined behaviour, and that its callee lacks
} Call;

static inline bool call_is_intrinsic(const Call *call) { return call->callee && LLVMGetIntrinsicID(call->callee); }
// One that is certainly there.
static inline bool call_reaches_declaration(const Call *call) {
  return call->callee && LLVMIsDeclaration(call->callee) && LLVMGetLinkage(call->callee) != LLVMExternalWeakLinkage;
}
static inline bool calls_intrinsic(const Call *call, const char *prefix) {
  return call_is_intrinsic(call) && starts_with(token_find(call->declaration, "@"), prefix);
}

bool callee_is_library_function(Importer *importer, LLVMValueRef callee);
void library_imply_argument(Importer *importer, const Draft *draft, const Call *call, unsigned index,
                            Attributes *implied);
void library_imply_result(Importer *importer, Draft *draft, const Call *call);        // once it has its operands
Opcode library_operation(Importer *importer, const Draft *draft, const Call *call);   // that it computes, or OP_NONE
KnownCall library_transfer(Importer *importer, const Draft *draft, const Call *call); // memcpy and its kind
KnownCall library_allocation(Importer *importer, Draft *draft, const Call *call);     // also sets its size
bool call_is_builtin(Importer *importer, const Draft *draft, const Call *call); // of the C library, and taken for it
KnownCall library_scan(Importer *importer, Draft *draft, const Call *call);     // also sets its size and kind
unsigned call_effects(Importer *importer, const Draft *draft, const Call *call);
KnownCall call_known(Importer *importer, const Draft *draft, const Call *call); // once it has its effects
static inline bool call_is_bound(const Call *call) {
  return ((call->own_traits | call->argument_traits) & (BY_STATE | PINS | IN_MEMORY)) != 0;
} // it may not come, go or move
