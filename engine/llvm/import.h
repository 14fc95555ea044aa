// From LLVM's IR to ours. Internal to this folder.
#pragma once

#include "engine/llvm/attributes.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

enum { MIN_ADDRESS_BITS = 8 };

typedef struct {
  LLVMValueRef value;
  Text attributes;
} PendingOperand;

// One instruction, before its operands exist.
typedef struct {
  LLVMValueRef llvm;
  const char *text, *text_end; // without its name and its metadata
  Operation operation;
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
  Map fixed_structures;  // those known to have a fixed size, since a few lines can nest very many
  Map library_functions; // from a declaration to 1 + whether LLVM knows what it does
  Map index_widths;      // by address space, where less than the pointer's
  Map unstable_spaces;   // those whose pointers are not integral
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
uint64_t type_member_count(LLVMTypeRef type); // of a struct, an array or a vector
LLVMTypeRef type_member(LLVMTypeRef type, unsigned index);
unsigned import_narrow_index(Importer *importer, LLVMTypeRef type); // 0 unless it is of pointers that have one
Value import_value(Importer *importer, LLVMValueRef value);
Value import_block_address(Importer *importer, Text block_name);

static inline Type draft_operand_type(Importer *importer, const Draft *draft, uint32_t index) {
  return import_type(importer, LLVMTypeOf(LLVMGetOperand(draft->llvm, index)));
}
void draft_add_operand(Draft *draft, LLVMValueRef value);
bool draft_gep(Importer *importer, Draft *draft); // also of a constant expression
bool draft_access(Importer *importer, Draft *draft);
bool draft_alloca(Importer *importer, Draft *draft);
bool float_is_modelled(Importer *importer, const Draft *draft, Opcode op);
// nnan and ninf become flags. The other fast-math flags become attributes that leave the operation opaque.
void draft_fast_math_flag(Draft *draft, const char *word);
void draft_float_effects(Draft *draft);
void draft_instruction(Importer *importer, Draft *draft);
void draft_call(Importer *importer, Draft *draft);
void draft_invoke_attributes(Importer *importer, Draft *draft);
const char *import_skip_type(Importer *importer, const char *at, LLVMValueRef value);
unsigned import_alignment(Importer *importer, LLVMValueRef variable); // its logarithm
// What a variable that states no alignment gets if this module defines it. Otherwise 0.
unsigned import_preferred_alignment(Importer *importer, LLVMValueRef variable, const char *line);
// `line` defines or declares the global.
bool import_may_be_replaced(LLVMValueRef global, const char *line);
bool import_may_be_realigned(LLVMValueRef global, const char *line);
// Sorts the keywords after a function's arguments, and returns their traits.
unsigned import_keywords(Importer *importer, LLVMValueRef function, const char *header, AttributeSet *droppable,
                         Buffer *fixed);
void import_definitions(Importer *importer, LLVMModuleRef source);
Text import_mentions(Importer *importer, const char *header, const char *end);
// Sets the module's fields. Returns what is not understood, or 0.
Text import_layout(Importer *importer, const char *layout);
// Adds the draft's text from `at` on, with holes for the operands from `first` on.
void draft_add_form(Importer *importer, const Draft *draft, const char *at, uint32_t first, Buffer *form);
Text import_signature(Importer *importer, const Buffer *text);
