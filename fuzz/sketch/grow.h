// Making and changing sketches.
#pragma once

#include "fuzz/sketch/catalogue.h"

enum { HABITS = 6 };

// The choices that hold for a whole function. They differ between functions, so that each repeats its own few types and
// variables often.
typedef struct {
  Sketch *sketch;
  Random *random;
  unsigned version; // of the LLVM that must read the result
  unsigned bits, other_bits, index_bits, float_bits;
  TypeShape lanes;
  unsigned flag_percent;
  unsigned variables;     // of one type
  unsigned levels;        // of an expression
  bool is_arithmetic;     // its integers and conditions come from arithmetic, or from its preferences
  unsigned habit_percent; // how often a recipe is one of those that were used last
  const SketchRecipe *habits[HABITS];
  const SketchRecipe *favourite; // used often, however rare it is elsewhere; may be NULL
  Partner topic;                 // if set, what many of its integers and conditions are made from
  unsigned room;                 // for more instructions
} Grower;

// New lines, whose holes are among the operands from `first` to `end`.
typedef struct {
  bool is_there;
  SketchOperand value; // no local if they give none of the type
  uint32_t first, end;
} Planted;

// recipe.c
Grower grower_for(Sketch *s, Random *random, unsigned version); // with the types that the sketch has, if any
void grow_choose_preferences(Grower *g);                        // perhaps a favourite, and perhaps a topic
Text grow_type(Grower *g);
void grow_flags(Grower *g, SketchLine *line);
unsigned valid_flags(const Grower *g, const SketchLine *line, unsigned flags);
void add_choice(Buffer *out, const char **at, Random *random); // of `a|b`; moves to the closing mark
Planted recipe_plant(Grower *g, uint32_t position, const SketchRecipe *recipe, Text type); // if it suits the type
Planted recipe_plant_any(Grower *g, uint32_t position, Text type);
Planted recipe_plant_cast(Grower *g, uint32_t position, Text type); // from the function's usual width, if it is another

// grow.c
SketchOperand grow_value(Grower *g, uint32_t position, Text type); // by a new instruction; no local if there is none
void grow_statement(Grower *g, uint32_t position);
bool grow_recipe(Grower *g, uint32_t position, const SketchRecipe *recipe, Text type); // if it suits the type
void grow_operand(Grower *g, uint32_t operand);                                        // chooses it anew
void grow_constant(Grower *g, uint32_t operand); // often one that is related to a neighbour's
void sketch_observe(Sketch *s, uint32_t position, const SketchOperand *values, uint32_t count); // by a call

// invent.c. A roomy function holds many shapes, for a subject that changes few of them.
void sketch_invent(Sketch *s, Pool *pool, Random *random, unsigned version, bool is_roomy);

// enumerate.c: every small expression graph, in a scattered order. `place` counts through them.
enum { MAX_GRAPH_NODES = 3 };
uint64_t graph_places(unsigned nodes);
// Adds the graph, if there is one at the place, at the end of the first block. Returns its root, or no local.
SketchOperand graph_add(Grower *g, unsigned count, uint64_t place);
void sketch_enumerate(Sketch *s, Pool *pool, Random *random, unsigned version, uint64_t places[MAX_GRAPH_NODES],
                      bool is_roomy);

// decorate.c
bool sketch_decorate_with(Grower *g, Decoration decoration); // whether it found a place
bool sketch_decorate(Grower *g);
void sketch_extend_narrow_values(Sketch *s, Random *random); // its parameters and its result, as a front end would
bool sketch_undecorate(Grower *g);

// retype.c. Each fails, and leaves the sketch as it was, if the function cannot have the new types.
bool sketch_retype(Sketch *s, Text element, Text replacement);
bool sketch_set_lanes(Sketch *s, TypeShape lanes);

// mutate.c. The donor may be NULL, and must share the pool.
void sketch_mutate(Sketch *s, const Sketch *donor, Random *random, unsigned version);
bool sketch_shift_constants(Grower *g, uint32_t position); // one of the line's, and those that are related to it
bool sketch_hoist_line(Grower *g, uint32_t position);

// vary.c
bool sketch_swap_word(Grower *g, uint32_t position);
bool sketch_toggle_volatile(Sketch *s, uint32_t position);
bool sketch_make_atomic(Sketch *s, uint32_t position, Random *random);
bool sketch_wrap_operand(Grower *g, uint32_t operand);
bool sketch_narrow_operand(Grower *g, uint32_t operand);
bool sketch_repeat_line(Sketch *s, uint32_t position);
bool sketch_duplicate_line(Sketch *s, uint32_t position);
bool sketch_end_in_tail_call(Grower *g, uint32_t position); // of a return

// neighbours.c
typedef VEC(Sketch) Sketches;
Sketch *sketches_add_copy(Sketches *out, const Sketch *s);
void sketches_keep_if(Sketches *out, bool is_wanted);                                 // the last one
void sketches_thin_out(Sketches *out, uint32_t first, uint32_t most, Random *random); // of those from `first` on
void sketch_add_smaller(Sketches *out, const Sketch *s, Random *random);
void sketch_add_easier(Sketches *out, const Sketch *s, Random *random); // for the solver
void sketch_add_variants(Sketches *out, const Sketch *s, Random *random, unsigned version);
uint32_t sketch_size(const Sketch *s);
uint64_t sketch_outline(const Sketch *s); // a hash of its opcodes and callees, and how they are joined

// prune.c. The terminator goes only to one of its last two operands. Fails if it has no choice, or gives a value.
bool sketch_take_one_way(Sketch *s, uint32_t position, uint32_t way);

// boundaries.c
void sketch_add_boundaries(Sketches *out, const Sketch *s, Random *random, unsigned version, uint32_t most);
