// The decoder's state. Internal to this folder.
#pragma once

#include "fuzz/generate/genome.h"

enum { MAX_SCOPES = 6, MAX_ARMS = 4, MAX_ARGUMENTS = 14 };

typedef enum { SORT_INTEGER, SORT_TRUTH, SORT_POINTER, SORT_VECTOR } Sort;

typedef struct {
  UseId slot;           // of the edge to the join
  Value block;          // that it leaves
  uint32_t first, last; // its values in the builder's `retired`
} Arm;

typedef struct {
  Gene gene;
  uint32_t outer_count; // values that were in scope before it
  Value terminator;     // of an if or a switch
  uint32_t next_slot;   // the next of its operands that is a label with no block yet
  Arm arms[MAX_ARMS];
  uint32_t arm_count;
  Value header, counter, step, carried; // of a loop
} Scope;

typedef struct {
  Function *f;
  Dialect dialect;
  Value block;
  const Gene *gene;
  IdList visible; // values in scope, oldest first
  IdList retired, exits;
  Scope scopes[MAX_SCOPES];
  uint32_t depth;
  Value sink; // a pointer argument for values that nothing uses
} Builder;

void builder_begin(Builder *b, Module *module, const char *name, Dialect dialect);
Value builder_add(Builder *b, const Gene *gene); // 0 if the gene has no result
Function *builder_finish(Builder *b, const GenomeHeader *header);

// operands.c
unsigned gene_width(uint8_t type);
Bits gene_constant(const Gene *gene, unsigned width);
unsigned gene_flags(const Builder *b, Opcode op);
Value emit_instruction(Builder *b, Operation operation, const Value *operands, uint32_t count);
Value emit_load(Builder *b, Type type, Value address, unsigned flags);
void emit_store(Builder *b, Value value, Value address, unsigned flags);
Value new_argument(Builder *b, Type type);
// `type` is demanded if `exact`, and otherwise only given to a value that has to be made.
Value refer(Builder *b, uint8_t reference, Sort sort, Type type, bool exact);
Value refer_integer(Builder *b, uint8_t reference);
Value refer_like(Builder *b, uint8_t reference, Value other);
Value refer_pointer(Builder *b, uint8_t reference);
Value refer_truth(Builder *b, uint8_t reference);
int reference_to(const Builder *b, Value v, Sort sort, bool exact); // -1 if it is out of reach

// instructions.c
extern const Opcode gene_binary_opcodes[BINARY_COUNT], gene_intrinsic_opcodes[32];
enum { ELEMENT_I32 = 2, ELEMENT_ODD_STRIDE = 9, ELEMENT_TWO_INDICES = 10, ELEMENT_TYPE_COUNT = 16 };
uint64_t element_stride(unsigned element);
Value add_instruction(Builder *b);
void weigh(Builder *b, Value choice);
