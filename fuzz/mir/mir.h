// Machine IR as llc prints it, while it is still in SSA form.
#pragma once

#include "engine/ir/ir.h"

typedef enum {
  MIR_VIRTUAL,
  MIR_PHYSICAL,
  MIR_NO_REGISTER,
  MIR_IMMEDIATE,
  MIR_BLOCK,
  MIR_GLOBAL,
  MIR_STACK,
  MIR_FIXED_STACK,
  MIR_POOL,
  MIR_PREDICATE,
  MIR_SUB_REGISTER,
} MirOperandKind;

// A string that an operand does not have is empty.
typedef struct {
  Bits value; // an immediate, or the offset from a symbol
  MirOperandKind kind;
  uint32_t index;   // the number in its name; a Predicate
  const char *name; // of a physical register or a global, with its sigil
  const char *sub_register, *register_class, *target_flags;
  unsigned bits; // of its generic type; 0 if it states none
  bool is_pointer, is_def, is_dead, is_undef;
} MirOperand;

// A memory operand: what the instruction claims of its access.
typedef struct {
  Attributes range; // of the loaded value, if `range_bits`
  unsigned bits, range_bits, align_log2, base_align_log2;
  const char *pointer; // the name of the IR value from which the address is `offset` bytes on
  int64_t offset;
  bool is_store, is_volatile, is_invariant, is_dereferenceable;
} MirAccess;

typedef struct {
  const char *line, *opcode;
  const char *problem; // the first part of the line that is not understood; NULL if there is none
  unsigned flags;      // Flags
  VEC(MirOperand) operands, implicit;
  VEC(MirAccess) accesses;
} MirInstruction;

typedef struct {
  uint32_t number;
  const char *name;    // of the IR block that it came from
  uint32_t first, end; // among the function's instructions
  bool lists_successors;
  IdList successors;
} MirBlock;

// An object on the stack, or a constant in the pool.
typedef struct {
  Bits value; // of a constant
  MirOperandKind kind;
  uint32_t index;
  const char *name;
  uint64_t size;
  int64_t offset; // of a fixed object, from the first argument that is passed on the stack
  unsigned align_log2;
  const char *problem; // why it may not be used; NULL if it may
} MirObject;

typedef struct {
  Pool strings;
  bool is_legalized;
  VEC(MirObject) objects;
  VEC(MirBlock) blocks;
  VEC(MirInstruction) instructions;
} MirFunction;

// file.c: a .mir file is a module of IR, and then a YAML document for each function.
typedef struct {
  Buffer ir;
  VEC(const char *) documents; // point into the text
  Pool names;                  // each has the place of its document
} MirFile;

bool is_mir(const char *text);
bool mir_file_read(MirFile *file, const char *text, Error *error); // it must be freed in either case
// The document, which needs nothing else of the file; or NULL. The name is spelled as in IR. The caller frees it.
char *mir_file_function(const MirFile *file, const char *name);
void mir_file_free(MirFile *file);

// function.c. Fails on a part of the document that is not understood, and must be freed in either case.
bool mir_function_read(MirFunction *f, const char *document, Error *error);
void mir_function_free(MirFunction *f);
void mir_print_body(Buffer *out, const char *document);

// instruction.c
MirInstruction mir_instruction_read(Pool *strings, const char *line);
void mir_instruction_free(MirInstruction *instruction);
static inline const char *mir_string(Pool *strings, const char *start, const char *end) {
  return pool_get(strings, pool_intern(strings, start, (size_t)(end - start)));
}
