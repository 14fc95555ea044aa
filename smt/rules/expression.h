// Expressions of widths, such as N-1 or mask(N), and constraints, such as N < W. They denote unbounded integers.
#pragma once

#include "engine/support/buffer.h"

enum { MAX_GENERIC_WIDTHS = 6, LETTER_COUNT = 26 };

typedef struct {
  uint8_t of[MAX_GENERIC_WIDTHS]; // in the order of a rule's letters
} Widths;

typedef enum {
  WIDTH_NUMBER,
  WIDTH_LETTER,
  WIDTH_ADD,
  WIDTH_SUBTRACT,
  WIDTH_MULTIPLY,
  WIDTH_DIVIDE, // rounds towards zero
  WIDTH_REMAINDER,
  WIDTH_POWER, // of two
  WIDTH_LESS,
  WIDTH_EQUAL,
  WIDTH_NOT,
  WIDTH_AND,
  WIDTH_OR, // an alternative that has no value is false, and does not spoil the other
} WidthOp;

typedef uint32_t WidthExpr; // 0 is none

typedef struct {
  WidthOp op;
  WidthExpr left, right;
  uint32_t letters; // a bit for each that occurs in it
  Bits number;      // or the letter
} WidthNode;

typedef VEC(WidthNode) WidthNodes;

static inline const WidthNode *width_node(const WidthNodes *nodes, WidthExpr e) { return &nodes->items[e - 1]; }
static inline uint32_t letter_bit(char letter) { return 1U << (letter - 'A'); }

// Each reads from *at, within one line, and moves past what it has read. It returns 0 if that is malformed.
WidthExpr width_parse_type(WidthNodes *nodes, const char **at); // what follows the i: 8, N, 2N or (N+1)
// `type` is the width that a bare `signbit` and its kind refer to, or 0 where they cannot stand.
WidthExpr width_parse_constant(WidthNodes *nodes, const char **at, WidthExpr type);
WidthExpr width_parse_constraint(WidthNodes *nodes, const char **at); // in either letter case

typedef struct {
  Bits low;         // modulo 2^128
  long double size; // roughly, however large
  bool undefined;   // it divides by zero, or has a negative exponent
} WidthValue;

WidthValue width_evaluate(const WidthNodes *nodes, WidthExpr e, const char *names, Widths widths);
bool width_is_exact(WidthValue value); // `low`, read as signed, is the whole of it
