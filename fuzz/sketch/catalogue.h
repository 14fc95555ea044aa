// All that the generator can write. Its reach comes from these tables alone, and a test holds them to what the checker
// knows. No row may be shaped after one fault.
#pragma once

#include "fuzz/sketch/types.h"

// How the type U of a recipe follows from its result's type T.
typedef enum {
  WITH_NOTHING,
  WITH_NARROWER, // of the same sort and lanes
  WITH_WIDER,
  WITH_HALF,    // of T's width
  WITH_INTEGER, // with the same lanes
  WITH_FLOAT,
  WITH_POINTER,
  WITH_VECTOR,     // of T's elements
  WITH_SAME_SIZE,  // for a bitcast
  WITH_BYTE_PAIRS, // T itself, if it has an even number of bytes
  WITH_ANY,
} Partner;

typedef enum { ANY_LANES, ONE_LANE, MANY_LANES, FIXED_LANES } LaneRule;

// The text is LLVM's, one instruction a line, with these marks:
//   ?  #        any operand, and a constant        `a|b`    one of the choices
//   T  U        the types; $T as in a name         E  B     T's element, and its lanes of i1
//   P  Q        a predicate of icmp, and of fcmp   I  J  M  an index's type, a lane, and a mask from U to T
//   R           what the function returns          W        the last bit of T
//   %r  %1      the result, and other locals       %0  %9   the block before it, and the block after it
//   S  Z        a switch's type, and T's lanes of i32
//   H  K        the width of U, and one of its bits
//   ^           what the first ? of its type has become; a second in a row is the second
//   =  &        an expression much like the last ? of its type, and an instruction that works on the first
// Flags are added at random.
typedef struct {
  unsigned weight;
  const char *sorts; // of T, as TypeSorts
  LaneRule lanes;
  Partner partner;
  unsigned since; // the first release of LLVM that reads it
  const char *text;
} SketchRecipe;

extern const SketchRecipe recipes[];
extern const size_t recipe_count;
bool recipe_is_arithmetic(const SketchRecipe *recipe); // of integers and conditions alone

#define INTEGER_PREDICATES "eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle"
#define FLOAT_PREDICATES "oeq|ogt|oge|olt|ole|one|ord|ueq|ugt|uge|ult|ule|une|uno|true|false"

// Words that may take each other's place, in a line with one of the opcodes. Both are lists with spaces.
typedef struct {
  const char *opcodes, *words;
} WordGroup;

extern const WordGroup word_groups[];
extern const size_t word_group_count;

typedef enum {
  ON_PARAMETER = 1 << 0,
  ON_RESULT = 1 << 1, // of the function or of a call
  ON_FUNCTION = 1 << 2,
  ON_CALL = 1 << 3,
  ON_LOAD = 1 << 4,
  ON_STORE = 1 << 5,
  ON_BRANCH = 1 << 6,
  ON_LATCH = 1 << 7, // in its !llvm.loop
  ON_ARITHMETIC = 1 << 8,
  ON_VALUE = ON_PARAMETER | ON_RESULT,
  ON_ACCESS = ON_LOAD | ON_STORE,
} Site;

// An attribute or metadata. In its text, E is the value's element type, L and H are the bounds of a range, and
// @1 is a new node with the definition `node`.
typedef struct {
  unsigned sites;
  const char *sorts; // of the value; NULL for any
  const char *text, *node;
} Decoration;

// How a word of the attribute table is written. It has no sites if the generator cannot write it alone.
Decoration decoration_of(size_t attribute);

extern const char *const unusual_types[]; // ends in NULL
extern const char calling_conventions[];
