// Types and constants, as the text that a sketch holds.
#pragma once

#include "engine/support/random.h"
#include "fuzz/sketch/sketch.h"

// The letters are those of the catalogue.
typedef enum {
  SORT_NONE = 0, // where only the lanes matter
  SORT_BOOL = 'b',
  SORT_INT = 'i',
  SORT_FLOAT = 'f',
  SORT_POINTER = 'p',
  SORT_AGGREGATE = 'a',
  SORT_VOID = 'v',
  SORT_OTHER = 'o',
} TypeSort;

typedef struct {
  TypeSort sort; // of a lane
  unsigned bits, lanes;
  bool is_scalable;
} TypeShape;

static inline bool shape_is_integer(TypeShape shape) { return shape.sort == SORT_INT || shape.sort == SORT_BOOL; }
TypeShape text_shape(const Pool *pool, Text type);
const char *spelled_type_end(const char *at); // NULL unless a type begins there; a named type is not recognized
Text text_element(Pool *pool, Text type);
Text text_vector(Pool *pool, TypeShape shape, const char *element); // the element itself, with no lanes
Text text_integer(Pool *pool, TypeShape shape, unsigned bits);
void add_mangled(Buffer *out, Pool *pool, Text type); // as in an intrinsic's name

Text integer_constant(Pool *pool, Text type, Bits value);         // a splat, for a vector
bool constant_bits(const Pool *pool, Text constant, Bits *value); // of an integer, or of a vector's first lane
enum { USUAL_RELATIONS = 2, USUAL_COUNT_RELATIONS = 3, RELATION_COUNT = 18 }; // the usual ones come first
Bits related_bits(Bits other, unsigned width, unsigned relation);             // the first relation is equality
Bits notable_bits(Random *random, unsigned width);
Text constant_from_bits(Pool *pool, Random *random, Text type, Bits value); // now and then with odd lanes
Text random_constant(Pool *pool, Random *random, Text type);
Text random_mask(Pool *pool, Random *random, unsigned lanes, unsigned source_lanes);
