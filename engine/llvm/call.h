// A call that is being imported. Internal to this folder.
#pragma once

#include "engine/llvm/import.h"

typedef struct {
  LLVMValueRef callee;     // NULL for an indirect call or inline assembly
  const char *declaration; // the callee's header
  const char *arguments, *arguments_end;
  Buffer form, signature;
  Buffer promises;  // of the call and the callee as a whole
  unsigned demands; // of all its promises, those of arguments too
  bool limits_arguments, copies_argument;
} Call;

unsigned call_effects(Importer *importer, const Draft *draft, const Call *call);
