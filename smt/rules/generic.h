// Width-generic IR as tokens: types such as iN, constants such as N-1, and lines "; widths: N < W" that constrain them.
#pragma once

#include "smt/rules/expression.h"

typedef enum {
  TOKEN_END,
  TOKEN_TEXT, // a keyword, a name, a string or a sign
  TOKEN_TYPE, // an integer type
  TOKEN_CONSTANT,
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *start, *end;
  WidthExpr value; // a type's width, or a constant
  WidthExpr type;  // of a constant: the last type before it
  uint32_t letters;
  unsigned line;
  bool is_literal; // LLVM reads it as it stands
} Token;

typedef struct {
  char *text;
  WidthNodes nodes;
  VEC(Token) tokens; // the last is TOKEN_END
  VEC(Token) constraints;
  char names[LETTER_COUNT + 1]; // those of types first
  uint32_t type_letters, letters;
} Generic;

// The result must be freed even if this fails.
bool generic_parse(Generic *generic, const char *text, Error *error);
void generic_free(Generic *generic);
bool generic_instantiate(Buffer *out, const Generic *generic, Widths widths, Error *error);
uint32_t generic_numbers(const Generic *generic); // the letters that it uses, but never as a whole type, such as iN
void generic_print_constraint(Buffer *out, const Generic *generic); // with what it leaves unsaid: numbers are positive
void generic_print_widths(Buffer *out, const Generic *generic, Widths widths); // "N=8 W=32"

static inline int token_length(const Token *token) { return (int)(token->end - token->start); }
bool token_is(const Token *token, const char *text);
bool tokens_equal(const Token *a, const Token *b);
// The digits or letter of the next type within a name, as in @llvm.ctpop.v4iN; or NULL.
const char *name_next_width(const Token *name, const char *from);
