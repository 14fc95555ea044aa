// Everything outside a function that its behaviour can depend on. The encoding leaves each symbol open,
// and the interpreter looks it up in a model, so the solver's model is an input of the interpreter.
#pragma once

#include "engine/support/bits.h"

// An epoch is 0 on entry and k after the k-th event: a call, or a volatile or atomic access.
typedef enum {
  SYMBOL_ARGUMENT_BITS,   // index: a scalar, counted through all the arguments
  SYMBOL_ARGUMENT_POISON, // from FIRST_UNDEF_FLAG on, whether it is undef
  SYMBOL_ARGUMENT_OBJECT,
  SYMBOL_OBJECT_BASE, // of an object
  SYMBOL_OBJECT_SIZE,
  SYMBOL_OBJECT_READ_ONLY,
  SYMBOL_OBJECT_DANGLING, // freed before entry
  SYMBOL_OBJECT_FREED,    // by the event that begins an epoch: of an epoch and an object
  SYMBOL_BYTE_BITS,       // of an epoch, an object and an address
  SYMBOL_BYTE_POISON,
  SYMBOL_BYTE_OBJECT,
  SYMBOL_BYTE_WRITTEN,
  SYMBOL_RESULT_BITS, // index: a scalar; of an epoch
  SYMBOL_RESULT_POISON,
  SYMBOL_RESULT_OBJECT,
  SYMBOL_EVENT_STOPS,
  // The rest is for the encoding alone.
  SYMBOL_OWNER,   // the object that inttoptr gives an address
  SYMBOL_HOLDER,  // the live object at an address
  SYMBOL_PADDING, // index: a width; what a store of that width puts in the rest of its last byte
  SYMBOL_MISREAD, // index: a width; what a load of that width makes of bytes that no such store wrote
  SYMBOL_OPAQUE,
  SYMBOL_UNKNOWN, // a value at the edge of a window
  SYMBOL_PROBE,
  SYMBOL_UNDEF, // stands for a set: each use gets a symbol of its own
  SYMBOL_SOURCE_CHOICE,
  SYMBOL_TARGET_CHOICE,
  SYMBOL_SPACE_OFFSET, // index: an address space; of an object, from its address there to that in space 0
  // These are not open: they mean what IEEE 754 says, rounded to nearest, with the preferred NaN for every NaN. The
  // normalizer and the kernel need know no more of them than that they are functions.
  SYMBOL_FLOAT_ADD,
  SYMBOL_FLOAT_MUL,
  SYMBOL_FLOAT_DIV,
  SYMBOL_FLOAT_RESIZE,
  SYMBOL_FLOAT_OF_UNSIGNED,
  SYMBOL_FLOAT_SQRT,
  SYMBOL_FLOAT_FMA,
  SYMBOL_FLOAT_INTEGRAL, // index: a Rounding
  SYMBOL_KIND_COUNT
} SymbolKind;

typedef enum { ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_TIES_AWAY, ROUND_TIES_EVEN } Rounding;

// Has no padding: input symbols are compared as bytes.
typedef struct {
  Bits arguments[3];
  uint32_t kind, index, bits;
  uint8_t argument_bits[4]; // 0 ends the list
} InputSymbol;

typedef struct {
  Bits (*answer)(void *state, const InputSymbol *input);
  void *state;
} Oracle;

// The caller can only point to objects below OBJECT_FIRST_LOCAL; the others are allocas.
enum {
  OBJECT_BITS = 16,
  EPOCH_BITS = 16,
  FIRST_UNDEF_FLAG = 1 << 24,
  OBJECT_NONE = 0,
  OBJECT_INTEGER =
      1, // marks a byte that is not part of a pointer, and in the interpreter a pointer made from an integer
  OBJECT_FIRST_GLOBAL = 2,
  OBJECT_FIRST_LOCAL = 1 << (OBJECT_BITS - 1),
};
