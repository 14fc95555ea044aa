// One input of a function: the values of the input symbols that its runs have read.
#pragma once

#include "engine/support/random.h"
#include "smt/model/context.h"

typedef struct {
  InputSymbol input;
  Bits value;
} Assignment;

typedef struct {
  const PairContext *context;
  VEC(Assignment) assignments;
  Map index;
  Oracle oracle; // for new input symbols; with none, and nothing invented, each takes its plainest value
  bool invents;
  Random random;
  unsigned small_percent, poison_percent; // of invented values
  // The n-th invented value follows from the n-th of these alone, so that a search can change one and keep the rest.
  const uint64_t *genes;
  uint32_t gene_count, inventions;
  uint64_t object_bytes; // of an invented object; 0 for as many as there is room for
  uint32_t placed_objects, made_objects;
} Model;

void model_begin(Model *s, const PairContext *context, Oracle oracle); // keeps its storage
void model_invent(Model *s, const PairContext *context, uint64_t seed);
void model_close(Model *s);                                                 // no more oracle, no more invention
void model_assign(Model *s, const Model *from, const PairContext *context); // the same values, closed
void model_free(Model *s);

// `a`, `b` and `c` are the arguments that the kind takes; `bits` matters only for SYMBOL_ARGUMENT_BITS and
// SYMBOL_RESULT_BITS.
InputSymbol model_symbol(const Model *s, SymbolKind kind, uint32_t index, unsigned bits, Bits a, Bits b, Bits c);
Bits model_value(Model *s, const InputSymbol *input);
Assignment *model_find(const Model *s, const InputSymbol *input);
void model_set(Model *s, InputSymbol input, Bits value);
Bits model_read(Model *s, SymbolKind kind, Bits a, Bits b, Bits c); // one with no index

bool model_is_undef(Model *s, uint32_t argument_scalar);
uint32_t model_object_at(Model *s, Bits address);   // of those that have been placed, allocas aside
uint32_t model_new_object(Model *s, uint64_t size); // of the caller
// If values are being invented, these fill in one of the type before its parts are asked for.
void model_offer_scalar(Model *s, SymbolKind bits_kind, uint32_t index, uint32_t epoch, Type type);
void model_offer_memory(Model *s, uint32_t object, uint64_t address, Type type);
