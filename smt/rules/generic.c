#include "smt/rules/generic.h"

#include "engine/ir/token.h"

#include <ctype.h>

typedef struct {
  Generic *generic;
  const char *at;
  unsigned line;
  WidthExpr last_type;
  Error *error;
} Lexer;

bool token_is(const Token *token, const char *text) {
  return strlen(text) == (size_t)token_length(token) && memcmp(token->start, text, strlen(text)) == 0;
}

bool tokens_equal(const Token *a, const Token *b) {
  return token_length(a) == token_length(b) && memcmp(a->start, b->start, (size_t)token_length(a)) == 0;
}

const char *name_next_width(const Token *name, const char *from) {
  for (const char *at = MAX(from, name->start + 3); *name->start == '@' && at < name->end; at++) {
    if (at[-1] != 'i' || isalpha((unsigned char)at[-2]) || at[-2] == '_')
      continue;
    const char *end = at + (isupper((unsigned char)*at) ? 1 : strspn(at, "0123456789"));
    if (end > at && !isalnum((unsigned char)*end) && *end != '_')
      return at;
  }
  return NULL;
}

static bool malformed(const Lexer *lexer, const char *what) {
  error_format(lexer->error, "%s", what);
  lexer->error->line = lexer->line;
  return false;
}

// What follows "; widths:", however that is spaced; or NULL. One that comes later in a comment is commented out.
static const char *constraint_in(const char *comment) {
  const char *at = comment + strspn(comment, ";");
  at += strspn(at, " \t");
  if (strncasecmp(at, "width", strlen("width")) != 0)
    return NULL;
  at += strlen("width");
  at += strspn(at, "sS \t");
  return *at == ':' ? at + 1 : NULL;
}

static bool read_comment(Lexer *lexer) {
  Generic *generic = lexer->generic;
  const char *start = lexer->at, *at = constraint_in(start);
  lexer->at += strcspn(start, "\n");
  if (at) {
    WidthExpr constraint = width_parse_constraint(&generic->nodes, &at);
    if (!constraint)
      return malformed(lexer, "cannot read the constraint on the widths; it may use letters, numbers, + - * / % and "
                              "2^N, comparisons, commas, && and ||");
    vec_push(&generic->constraints, (Token){.start = start,
                                            .end = lexer->at,
                                            .value = constraint,
                                            .letters = width_node(&generic->nodes, constraint)->letters,
                                            .line = lexer->line});
  }
  return true;
}

static bool read_block_comment(Lexer *lexer) {
  const char *end = strstr(lexer->at + strlen("/*"), "*/");
  if (!end)
    return malformed(lexer, "this comment is not closed with */");
  while (lexer->at != end + strlen("*/"))
    lexer->line += *lexer->at++ == '\n';
  return true;
}

// To LLVM, @"f" is @f.
static void drop_needless_quotes(char *name) {
  if (!starts_with(name, "@\""))
    return;
  size_t length = (size_t)(token_end(name + 2) - (name + 2));
  if (name[2 + length] != '"' || !(isalpha((unsigned char)name[2]) || strchr("._$-", name[2])))
    return;
  memmove(name + 1, name + 2, length);
  memset(name + 1 + length, ' ', 2);
}

static bool read_type(Lexer *lexer, Token *token) {
  const char *end = token->start + 1;
  WidthExpr width = *token->start == 'i' ? width_parse_type(&lexer->generic->nodes, &end) : 0;
  if (!width || *end == ':')
    return false;
  token->kind = TOKEN_TYPE;
  token->end = end;
  token->value = lexer->last_type = width;
  token->is_literal = token->start + 1 + strspn(token->start + 1, "0123456789") == end;
  return true;
}

// A bracket or a word begins a constant only where an operand stands: LLVM has `umax` and brackets of its own.
static bool read_constant(Lexer *lexer, Token *token) {
  const Token *last = lexer->generic->tokens.count ? &vec_last(&lexer->generic->tokens) : NULL;
  bool is_operand = last && (last->kind == TOKEN_TYPE || token_is(last, ",") || token_is(last, "["));
  const char *end = token->start, *digits = end + (*end == '-');
  if (!is_operand && (*end == '(' || islower((unsigned char)*end)))
    return false;
  WidthExpr value = width_parse_constant(&lexer->generic->nodes, &end, is_operand ? lexer->last_type : 0);
  if (!value || *end == ':')
    return false;
  token->kind = TOKEN_CONSTANT;
  token->end = end;
  token->value = value;
  token->type = lexer->last_type;
  token->is_literal = digits + strspn(digits, "0123456789") == end;
  return true;
}

static bool read_token(Lexer *lexer) {
  drop_needless_quotes(lexer->generic->text + (lexer->at - lexer->generic->text));
  Token token = {.kind = TOKEN_TEXT, .start = lexer->at, .end = token_end(lexer->at), .line = lexer->line};
  const char *at = token.start, *quote = memchr(at, '"', (size_t)token_length(&token));
  if (iscntrl((unsigned char)*at))
    return malformed(lexer, "this line has a control character, as in a terminal's colour codes");
  if (quote && (quote + 1 == token.end || token.end[-1] != '"'))
    return malformed(lexer, "this string does not end on its line");
  if (read_type(lexer, &token) || read_constant(lexer, &token))
    token.letters = width_node(&lexer->generic->nodes, token.value)->letters;
  else if (starts_with(at, "i(") ||
           (isupper((unsigned char)*at) && at[1] && strchr(" +-*/", at[1]) && *token.end != ':'))
    return malformed(lexer, "cannot read this expression of widths; it may use letters, numbers, + - * / % << ~, "
                            "2^N, mask(N), signbit, smin, smax and allones");
  for (at = name_next_width(&token, at); at; at = name_next_width(&token, at + 1))
    token.letters |= isupper((unsigned char)*at) ? letter_bit(*at) : 0;
  vec_push(&lexer->generic->tokens, token);
  lexer->at = token.end;
  return true;
}

static void add_names(Generic *generic, uint32_t letters) {
  for (int letter = 'A'; letter <= 'Z'; letter++)
    if (letters & ~generic->letters & letter_bit((char)letter))
      generic->names[strlen(generic->names)] = (char)letter;
  generic->letters |= letters;
}

bool generic_parse(Generic *generic, const char *text, Error *error) {
  *generic = (Generic){.text = copy_string(text)};
  Lexer lexer = {.generic = generic, .at = generic->text, .line = 1, .error = error};
  while (*lexer.at) {
    if (isspace((unsigned char)*lexer.at))
      lexer.line += *lexer.at++ == '\n';
    else if (!(*lexer.at == ';' ? read_comment : starts_with(lexer.at, "/*") ? read_block_comment : read_token)(&lexer))
      return false;
  }
  vec_push(&generic->tokens, (Token){.start = lexer.at, .end = lexer.at, .line = lexer.line});
  VEC_EACH (token, &generic->tokens)
    add_names(generic, token->kind == TOKEN_CONSTANT ? 0 : token->letters);
  generic->type_letters = generic->letters;
  VEC_EACH (token, &generic->tokens)
    add_names(generic, token->letters);
  VEC_EACH (constraint, &generic->constraints)
    add_names(generic, constraint->letters);
  return true;
}

void generic_free(Generic *generic) {
  free(generic->text);
  vec_free(&generic->nodes);
  vec_free(&generic->tokens);
  vec_free(&generic->constraints);
}

static void instantiate_name(Buffer *out, const Generic *generic, const Token *name, Widths widths) {
  const char *done = name->start;
  for (const char *at = name_next_width(name, done); at; at = name_next_width(name, at + 1)) {
    if (!isupper((unsigned char)*at))
      continue;
    buffer_append(out, done, (size_t)(at - done));
    buffer_add_unsigned(out, widths.of[strchr(generic->names, *at) - generic->names]);
    done = at + 1;
  }
  buffer_append(out, done, (size_t)(name->end - done));
}

// LLVM cuts a constant down to its type, so its low 128 bits serve for every type that is modelled.
static bool instantiate_expression(Buffer *out, const Generic *generic, const Token *token, Widths widths,
                                   Error *error) {
  WidthValue value = width_evaluate(&generic->nodes, token->value, generic->names, widths);
  bool low_bits_serve =
      token->type && width_evaluate(&generic->nodes, token->type, generic->names, widths).size <= (long double)MAX_BITS;
  if (value.undefined || (!width_is_exact(value) && !low_bits_serve)) {
    error_format(error, "%.*s %s", token_length(token), token->start,
                 value.undefined ? "has no value" : "is too large");
    error->line = token->line;
    return false;
  }
  buffer_add(out, token->kind == TOKEN_TYPE ? "i" : " ");
  buffer_add_signed(out, (SignedBits)value.low);
  return true;
}

bool generic_instantiate(Buffer *out, const Generic *generic, Widths widths, Error *error) {
  const char *done = generic->text;
  VEC_EACH (token, &generic->tokens) {
    if (token->kind == TOKEN_TEXT ? !token->letters : !token->value || token->is_literal)
      continue;
    buffer_append(out, done, (size_t)(token->start - done));
    done = token->end;
    if (token->kind == TOKEN_TEXT)
      instantiate_name(out, generic, token, widths);
    else if (!instantiate_expression(out, generic, token, widths, error))
      return false;
  }
  buffer_add(out, done);
  return true;
}

uint32_t generic_numbers(const Generic *generic) {
  uint32_t used = 0, widths = 0;
  VEC_EACH (token, &generic->tokens) {
    used |= token->letters;
    if (token->kind == TOKEN_TYPE && width_node(&generic->nodes, token->value)->op == WIDTH_LETTER)
      widths |= token->letters;
  }
  return used & ~widths;
}

void generic_print_constraint(Buffer *out, const Generic *generic) {
  const char *separator = "";
  VEC_EACH (constraint, &generic->constraints) {
    const char *start = constraint_in(constraint->start), *end = start + strcspn(start, ";\n");
    start += strspn(start, " \t");
    while (isspace((unsigned char)end[-1]))
      end--;
    buffer_printf(out, "%s%.*s", separator, (int)(end - start), start);
    separator = ", ";
  }
  for (uint32_t numbers = generic_numbers(generic); numbers; numbers &= numbers - 1, separator = ", ")
    buffer_printf(out, "%s%c > 0", separator, 'A' + __builtin_ctz(numbers));
}

void generic_print_widths(Buffer *out, const Generic *generic, Widths widths) {
  for (size_t i = 0; generic->names[i]; i++)
    buffer_printf(out, "%s%c=%u", i ? " " : "", generic->names[i], widths.of[i]);
}
