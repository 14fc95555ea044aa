// One input of a function: the answers to the questions that its runs have asked.
#pragma once

#include "engine/support/random.h"
#include "smt/world.h"

typedef struct {
  Question question;
  Bits value;
} Answer;

typedef struct {
  const World *world;
  VEC(Answer) answers;
  Map index;
  Oracle oracle; // for new questions; with none, and nothing invented, the answer is the plainest one
  bool invents;
  Random random;
  unsigned small_percent, poison_percent; // of invented values
  // The n-th invented value follows from the n-th of these alone, so that a search can change one and keep the rest.
  const uint64_t *genes;
  uint32_t gene_count, inventions;
  uint32_t placed_objects, made_objects;
} Scenario;

void scenario_begin(Scenario *s, const World *world, Oracle oracle); // keeps its storage
void scenario_invent(Scenario *s, const World *world, uint64_t seed);
void scenario_close(Scenario *s);                                            // no more oracle, no more invention
void scenario_assign(Scenario *s, const Scenario *from, const World *world); // the same answers, closed
void scenario_free(Scenario *s);

// `a`, `b` and `c` are the arguments that the kind takes; `bits` matters only for ASK_ARGUMENT_BITS and
// ASK_RESULT_BITS.
Question scenario_question(const Scenario *s, QuestionKind kind, uint32_t index, unsigned bits, Bits a, Bits b, Bits c);
Bits scenario_answer(Scenario *s, const Question *question);
Answer *scenario_find(const Scenario *s, const Question *question);
void scenario_set(Scenario *s, Question question, Bits value);
Bits scenario_ask(Scenario *s, QuestionKind kind, Bits a, Bits b, Bits c); // one with no index

uint32_t scenario_object_at(Scenario *s, Bits address);   // of those that have been placed, allocas aside
uint32_t scenario_new_object(Scenario *s, uint64_t size); // of the caller
// If values are being invented, these fill in one of the type before its parts are asked for.
void scenario_offer_cell(Scenario *s, QuestionKind bits_kind, uint32_t index, uint32_t epoch, Type type, unsigned cell);
void scenario_offer_memory(Scenario *s, uint32_t object, uint64_t address, Type type);
