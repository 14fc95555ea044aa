// Everything outside a function that its behaviour can depend on. The encoding makes each question a symbol,
// and the interpreter asks a scenario, so a model of one is an input of the other.
#pragma once

#include "engine/support/bits.h"

// An epoch is 0 on entry and k after the k-th event: a call, or a volatile or atomic access.
typedef enum {
  ASK_ARGUMENT_BITS, // index: a cell, counted through all the arguments
  ASK_ARGUMENT_POISON,
  ASK_ARGUMENT_OBJECT,
  ASK_OBJECT_BASE, // of an object
  ASK_OBJECT_SIZE,
  ASK_OBJECT_READ_ONLY,
  ASK_OBJECT_DANGLING, // freed before entry
  ASK_OBJECT_FREED,    // by the event that begins an epoch: of an epoch and an object
  ASK_BYTE_BITS,       // of an epoch, an object and an address
  ASK_BYTE_POISON,
  ASK_BYTE_OBJECT,
  ASK_BYTE_WRITTEN,
  ASK_RESULT_BITS, // index: a cell; of an epoch
  ASK_RESULT_POISON,
  ASK_RESULT_OBJECT,
  ASK_EVENT_STOPS,
  // The rest is for the encoding alone.
  ASK_OWNER,   // the object that inttoptr gives an address
  ASK_HOLDER,  // the live object at an address
  ASK_PADDING, // index: a width; what a store of that width puts in the rest of its last byte
  ASK_MISREAD, // index: a width; what a load of that width makes of bytes that no such store wrote
  ASK_OPAQUE,
  ASK_UNKNOWN, // a value at the edge of a window
  ASK_PROBE,
  ASK_UNDEF, // stands for a set: each use gets a symbol of its own
  ASK_SOURCE_CHOICE,
  ASK_TARGET_CHOICE,
} QuestionKind;

// Has no padding: questions are compared as bytes.
typedef struct {
  Bits arguments[3];
  uint32_t kind, index, bits;
  uint8_t argument_bits[4]; // 0 ends the list
} Question;

typedef struct {
  Bits (*answer)(void *state, const Question *question);
  void *state;
} Oracle;

// The caller can only point to objects below OBJECT_FIRST_LOCAL; the others are allocas.
enum {
  OBJECT_BITS = 16,
  EPOCH_BITS = 16,
  OBJECT_NONE = 0,
  OBJECT_INTEGER =
      1, // marks a byte that is not part of a pointer, and in the interpreter a pointer made from an integer
  OBJECT_FIRST_GLOBAL = 2,
  OBJECT_FIRST_LOCAL = 1 << (OBJECT_BITS - 1),
};
