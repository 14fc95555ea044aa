// From LLVM's IR to ours. Internal to this folder.
#pragma once

#include "engine/llvm/attributes.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

typedef struct {
  LLVMValueRef value;
  Text attributes;
} PendingOperand;

// One instruction, before its operands exist.
typedef struct {
  LLVMValueRef llvm;
  const char *text, *text_end; // without its name and its metadata
  Operation is;
  Spelling spelling;
  AttributeSet attributes;
  VEC(PendingOperand) operands;
} Draft;

typedef struct {
  Module *module;
  Listing listing;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  Map global_names;   // from an LLVM global to its name
  Map global_indices; // from a name to 1 + its index
  Map type_indices;
  Map library_functions; // from a declaration to 1 + whether LLVM knows what it does
  VEC(Type) types;
  Function *function;
  Map values; // from an LLVM value to ours
  Map named;  // from a local name to our value
} Importer;

Module *import_module(LLVMModuleRef source, Pool *pool);
Function *import_function(Importer *importer, LLVMValueRef source, const char *header);
Type import_type(Importer *importer, LLVMTypeRef type);
Text import_type_spelling(Importer *importer, LLVMTypeRef type);
bool type_has_fixed_size(Importer *importer, LLVMTypeRef type);
Value import_value(Importer *importer, LLVMValueRef value);
Value import_block_address(Importer *importer, Text block_name);

void draft_add_operand(Draft *draft, LLVMValueRef value);
bool draft_gep(Importer *importer, Draft *draft); // also of a constant expression
void draft_instruction(Importer *importer, Draft *draft);
void draft_call(Importer *importer, Draft *draft);
void describe_callee(Importer *importer, LLVMValueRef callee, Buffer *out); // all that its declaration promises
// Adds the draft's text from `at` on, with holes for the operands from `first` on.
void draft_add_form(Importer *importer, const Draft *draft, const char *at, uint32_t first, Buffer *form);
Text import_signature(Importer *importer, const Buffer *text);
