// From text to a sketch. This finds the operands of any instruction by the types before them, and so needs no grammar.
#include "fuzz/sketch/types.h"

#include "engine/ir/opcodes.h"
#include "engine/ir/token.h"

#include <ctype.h>

const char *const sketch_flags[] = {"inbounds", "nusw", "nuw",  "nsw", "exact", "disjoint", "nneg", "samesign", "fast",
                                    "reassoc",  "nnan", "ninf", "nsz", "arcp",  "contract", "afn",  NULL};
enum { OFFSETS = 0x7, WRAPS = 0xC, EXACT = 0x10, DISJOINT = 0x20, NNEG = 0x40, SAMESIGN = 0x80, FAST_MATH = 0xFF00 };

static const struct {
  const char *opcodes;
  LineKind kind;
  unsigned flags;
} opcodes[] = {
    {"add sub mul shl", LINE_BINARY, WRAPS},
    {"and xor urem srem", LINE_BINARY, 0},
    {"or", LINE_BINARY, DISJOINT},
    {"lshr ashr udiv sdiv", LINE_BINARY, EXACT},
    {"icmp", LINE_COMPARE, SAMESIGN},
    {"call", LINE_CALL, FAST_MATH},
    {"select fneg", LINE_OTHER, FAST_MATH},
    {"ret br switch unreachable invoke indirectbr resume callbr cleanupret catchret catchswitch", LINE_TERMINATOR, 0},
    {"trunc", LINE_CAST, WRAPS},
    {"zext uitofp", LINE_CAST, NNEG},
    {"sext bitcast ptrtoint ptrtoaddr inttoptr addrspacecast sitofp fptoui fptosi", LINE_CAST, 0},
    {"fpext fptrunc", LINE_CAST, FAST_MATH},
    {"load store atomicrmw cmpxchg fence", LINE_MEMORY, 0},
    {"getelementptr", LINE_OTHER, OFFSETS},
    {"phi", LINE_PHI, FAST_MATH},
    {"fadd fsub fmul fdiv frem", LINE_BINARY, FAST_MATH},
    {"fcmp", LINE_COMPARE, FAST_MATH},
    {"landingpad catchpad cleanuppad", LINE_PAD, 0},
    {"", LINE_OTHER, 0},
};

const char *listed_word(const char *list, const char *word, size_t length) {
  for (const char *at = list; *at;) {
    size_t same = 0;
    while (same < length && at[same] == word[same])
      same++;
    if (same == length && (!at[same] || at[same] == ' '))
      return at;
    for (at += same; *at && *at++ != ' ';)
      ;
  }
  return NULL;
}

static size_t opcode_row(const char *word, size_t length) {
  static Map rows; // one more than each
  uint64_t key = hash_bytes(word, length);
  uint32_t row = map_get(&rows, key);
  if (row)
    return row - 1;
  while (*opcodes[row].opcodes && !listed_word(opcodes[row].opcodes, word, length))
    row++;
  map_put(&rows, key, row + 1);
  return row;
}

unsigned line_allowed_flags(const Sketch *s, const SketchLine *line) {
  unsigned flags = opcodes[opcode_row(sketch_text(s, line->opcode), pool_size(s->pool, line->opcode))].flags;
  return flags != FAST_MATH || line->kind == LINE_COMPARE || text_shape(s->pool, line->type).sort == SORT_FLOAT ? flags
                                                                                                                : 0;
}

bool is_sketch(const void *data, size_t size) {
  return size >= strlen(SKETCH_MAGIC) && memcmp(data, SKETCH_MAGIC, strlen(SKETCH_MAGIC)) == 0;
}

typedef struct {
  Sketch *sketch;
  const Map *names; // NULL if locals have the sketch's own
  SketchLine line;
  Buffer form;
  Text first_type, last_type, expected; // the last is the type of a value that may come next
  bool seeks_callee, in_bundles;
  const char *callee;
} LineReader;

static const char *blanks_end(const char *at) {
  while (*at == ' ')
    at++;
  return at;
}

static LocalId local_named(const LineReader *r, const char *at, const char *end) {
  if (*at != '%')
    return 0;
  if (r->names)
    return map_get(r->names, hash_bytes(at + 1, (size_t)(end - at - 1)));
  return at[1] == 'v' ? (LocalId)strtoul(at + 2, NULL, 10) : 0;
}

// The generator writes ?, #, ^, = and & for operands that it has yet to choose.
static const char *constant_end(const char *at, const char *end) {
  if (*at == '<' || *at == '{' || *at == '[')
    return token_group_end(at);
  if (isdigit((unsigned char)*at) || *at == '-')
    return *end == '+' ? token_end(end + 1) : end;
  if (*at == 'c' && at[1] == '"')
    return token_end(end);
  size_t length = (size_t)(end - at);
  if (*at == '@' || listed_word("? # ^ = & true false null undef poison zeroinitializer none", at, length))
    return end;
  return listed_word("splat getelementptr ptrtoint ptrtoaddr inttoptr bitcast addrspacecast add sub xor trunc", at,
                     length)
             ? token_group_end(token_find(at, "("))
             : NULL;
}

static OperandRole role_in_intrinsic(const LineReader *r, const SketchOperand *operand) {
  const char *name = r->callee + strlen("@llvm.");
  if (starts_with(name, "lifetime") || starts_with(name, "experimental.gc"))
    return ROLE_FIXED;
  if (operand->local || strchr("?^", *sketch_text(r->sketch, operand->constant)))
    return ROLE_FREE;
  if (strcmp(sketch_text(r->sketch, operand->type), "i1") == 0 && !starts_with(name, "assume"))
    return ROLE_CONSTANT;
  bool is_free = starts_with(name, "mem") || starts_with(name, "masked");
  for (Opcode op = 0; op < OPCODE_COUNT && !is_free; op++)
    is_free = opcode_table[op].is_call && starts_with(name, opcode_table[op].spelling) &&
              name[strlen(opcode_table[op].spelling)] == '.' && (int)r->line.count < opcode_table[op].operand_count;
  return is_free ? ROLE_FREE : ROLE_FIXED;
}

static OperandRole role_of(const LineReader *r, const SketchOperand *operand) {
  const Sketch *s = r->sketch;
  const SketchLine *line = &r->line;
  const char *type = sketch_text(s, operand->type);
  if (!*type || *type == 'l' || *type == 't' || *type == 'm' || r->in_bundles || r->seeks_callee ||
      line->kind == LINE_PAD)
    return ROLE_FIXED;
  if (r->callee && starts_with(r->callee, "@llvm."))
    return role_in_intrinsic(r, operand);
  if (line->count && line_is(s, line, "switch"))
    return ROLE_CONSTANT;
  bool may_name_field = line->count > 1 && line_is(s, line, "getelementptr") && strstr(type, "i32") &&
                        strpbrk(sketch_text(s, r->first_type), "{%");
  return may_name_field || (line->count == 2 && line_is(s, line, "shufflevector")) ? ROLE_FIXED : ROLE_FREE;
}

static void add_operand(LineReader *r, LocalId local, const char *at, const char *end) {
  Sketch *s = r->sketch;
  SketchOperand operand = {.type = r->seeks_callee ? pool_string(s->pool, "ptr") : r->expected,
                           .local = local,
                           .constant = local ? 0 : pool_intern(s->pool, at, (size_t)(end - at))};
  operand.role = role_of(r, &operand);
  vec_push(&s->operands, operand);
  r->line.count++;
  r->expected = 0;
  r->seeks_callee = false;
  buffer_add_char(&r->form, OPERAND_HOLE);
}

// Returns the end of what is to be copied as it is.
static const char *read_punctuation(LineReader *r, const char *at) {
  LineKind kind = r->line.kind;
  if (*at == ',' && at[1] == ' ' && at[2] == '!')
    return at + strlen(at);
  if (*at == '(' && at[-1] == ' ' && r->seeks_callee)
    return token_group_end(at); // the type of a variadic callee
  r->seeks_callee &= *at != '(';
  r->in_bundles |= *at == '[' && r->callee;
  r->expected = 0;
  if (*at == ',' && r->line.count == 1 && (kind == LINE_BINARY || kind == LINE_COMPARE))
    r->expected = r->first_type;
  if (*at == '[' && kind == LINE_PHI)
    r->expected = r->first_type;
  return at + 1;
}

static const char *any_type_end(const char *at) { return *at == '%' ? token_end(at) : spelled_type_end(at); }

static const char *read_token(LineReader *r, const char *at) {
  const char *end = token_end(at), *after = NULL;
  LocalId local = local_named(r, at, end);
  bool opens_edge = r->line.kind == LINE_PHI && *at == '[' && at[1] == ' ';
  if (local || (r->expected && !r->seeks_callee && !opens_edge && (after = constant_end(at, end)))) {
    add_operand(r, local, at, after);
    return local ? end : after;
  }
  if (!opens_edge && (after = any_type_end(at))) {
    r->last_type = r->expected = pool_intern(r->sketch->pool, at, (size_t)(after - at));
    r->first_type = r->first_type ? r->first_type : r->last_type;
    end = after;
  } else if (*at == '@' && r->seeks_callee) {
    r->callee = at;
  } else if (starts_with(at, "blockaddress(@")) {
    buffer_printf(&r->form, "blockaddress(@%c", OWN_NAME_HOLE);
    r->expected = 0;
    return token_end(end + 1);
  } else if (islower((unsigned char)*at)) {
    end = *end == '(' ? token_group_end(end) : starts_with(at, "align ") ? token_end(end + 1) : end;
  } else if (*at == '!') {
    end = token_group_end(end == at + 1 || *end == '(' ? end : at);
  } else if (strchr(",()[]", *at)) {
    end = read_punctuation(r, at);
  }
  buffer_append(&r->form, at, (size_t)(end - at));
  return end;
}

static Text member_type(Pool *pool, Text aggregate, const char *indices) {
  const char *type = pool_get(pool, aggregate);
  for (char *next; type && starts_with(indices, ", ") && isdigit((unsigned char)indices[2]); indices = next) {
    unsigned long index = strtoul(indices + 2, &next, 10);
    const char *cross = *type == '[' ? strstr(type, " x ") : NULL;
    type = cross ? cross + strlen(" x ") : starts_with(type, "{ ") ? type + 2 : NULL;
    for (; type && !cross && index && *token_find(type, ",}") == ','; index--)
      type = blanks_end(token_find(type, ",}") + 1);
  }
  const char *end = type ? spelled_type_end(type) : NULL;
  return end ? pool_intern(pool, type, (size_t)(end - type)) : 0;
}

static Text result_type(const LineReader *r) {
  Sketch *s = r->sketch;
  const SketchLine *line = &r->line;
  Pool *pool = s->pool;
  if (line->kind == LINE_COMPARE)
    return text_integer(pool, text_shape(pool, r->first_type), 1);
  if (line->kind == LINE_BINARY || line->kind == LINE_CALL || line->kind == LINE_PHI)
    return r->first_type;
  const char *opcode = sketch_text(s, line->opcode), *hole = strchr(buffer_string(&r->form), OPERAND_HOLE);
  if (line->kind == LINE_CAST || listed_word("select atomicrmw va_arg", opcode, strlen(opcode)))
    return r->last_type;
  if (line_is(s, line, "alloca"))
    return strstr(buffer_string(&r->form), "addrspace") ? 0 : pool_string(pool, "ptr");
  if (line_is(s, line, "extractelement"))
    return text_element(pool, r->first_type);
  if (line_is(s, line, "shufflevector"))
    return text_vector(pool, text_shape(pool, r->last_type), pool_get(pool, text_element(pool, r->first_type)));
  if (line_is(s, line, "extractvalue"))
    return hole ? member_type(pool, r->first_type, hole + 1) : 0;
  if (line_is(s, line, "getelementptr") && line->count) {
    TypeShape shape = {0};
    for (uint32_t i = 0; i < line->count && !shape.lanes; i++)
      shape = text_shape(pool, sketch_operand(s, line, i)->type);
    return text_vector(pool, shape, pool_get(pool, text_element(pool, sketch_operand(s, line, 0)->type)));
  }
  return listed_word("load freeze fneg insertelement insertvalue landingpad", opcode, strlen(opcode)) ? r->first_type
                                                                                                      : 0;
}

static const char *read_flags(SketchLine *line, const char *at) {
  for (unsigned i = 0; sketch_flags[i];) {
    size_t length = *at == *sketch_flags[i] ? strlen(sketch_flags[i]) : 0;
    if (length && strncmp(at, sketch_flags[i], length) == 0 && at[length] == ' ') {
      line->flags |= 1U << i;
      at += length + 1;
      i = 0;
    } else {
      i++;
    }
  }
  return at;
}

static SketchLine read_line(Sketch *s, const Map *names, const char *at) {
  LineReader r = {.sketch = s, .names = names, .line.first = s->operands.count};
  const char *end = token_end(at);
  if (*at == '%') {
    r.line.local = local_named(&r, at, end);
    if (!starts_with(end, " = "))
      return (SketchLine){.kind = LINE_LABEL, .local = r.line.local};
    end = token_end(at = end + strlen(" = "));
  }
  if (starts_with(end, " call ")) {
    r.line.marker = pool_intern(s->pool, at, (size_t)(end - at));
    end = token_end(at = end + 1);
  }
  r.line.opcode = pool_intern(s->pool, at, (size_t)(end - at));
  r.line.kind = opcodes[opcode_row(at, (size_t)(end - at))].kind;
  r.seeks_callee = listed_word("call invoke callbr", at, (size_t)(end - at));
  for (at = read_flags(&r.line, blanks_end(end)); *at;) {
    if (*at == ' ')
      buffer_add_char(&r.form, *at++);
    else
      at = read_token(&r, at);
  }
  r.line.form = pool_intern(s->pool, r.form.items, r.form.count);
  r.line.type = r.line.local ? result_type(&r) : 0;
  vec_free(&r.form);
  return r.line;
}

SketchLine sketch_read_line(Sketch *s, const char *text) { return read_line(s, NULL, text); }

static LocalId define(Sketch *s, Map *names, const char *name) {
  map_put(names, hash_bytes(name, (size_t)(token_end(name) - name)), ++s->last_local);
  return s->last_local;
}

static bool read_header(Sketch *s, Map *names, const char *at) {
  const char *name = token_find(at, "@"), *type = at;
  while (type < name && !any_type_end(type))
    type = blanks_end(token_find(type, " "));
  if (type >= name || *name != '@' || *token_end(name) != '(')
    return false;
  s->head = pool_intern(s->pool, at, (size_t)(type - at));
  s->result = pool_intern(s->pool, type, (size_t)(any_type_end(type) - type));
  for (at = token_end(name) + 1; any_type_end(at); at = blanks_end(at + (*at == ','))) {
    const char *words = blanks_end(any_type_end(at)), *own = token_find(words, "%,)");
    if (*own != '%')
      return false;
    vec_push(&s->parameters,
             (SketchParameter){define(s, names, own + 1), pool_intern(s->pool, at, (size_t)(any_type_end(at) - at)),
                               pool_intern(s->pool, words, (size_t)(own - words))});
    at = token_end(own);
  }
  s->variadic = *at == '.';
  at = token_find(at, ")");
  const char *end = at + strcspn(at, "\n");
  if (*at != ')' || end[-1] != '{')
    return false;
  at = blanks_end(at + 1);
  s->ending = pool_intern(s->pool, at, (size_t)(end - 1 - at));
  return true;
}

static const char *following_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line != 0);
}

static bool goes_on(const char *line) { return starts_with(line, "    ") || starts_with(line, "  ]"); }

// Returns where the body ends.
static const char *read_body(Sketch *s, Map *names, const char *body) {
  const char *line = body;
  for (; *line && *line != '}'; line = following_line(line))
    if (starts_with(line, "  %") || (*line != ' ' && *token_end(line) == ':'))
      define(s, names, *line == ' ' ? line + strlen("  %") : line);
  if (*body == ' ')
    vec_push(&s->lines, (SketchLine){.kind = LINE_LABEL, .local = ++s->last_local});
  Buffer text = {0};
  for (line = body; *line && *line != '}';) {
    buffer_truncate(&text, 0);
    buffer_add(&text, *line != ' ' && *token_end(line) == ':' ? "%" : "");
    do {
      const char *start = blanks_end(line);
      buffer_add(&text, text.count > 1 ? " " : "");
      buffer_append(&text, start, (size_t)(token_find(start, ";") - start));
      line = following_line(line);
    } while (goes_on(line));
    if (text.count)
      vec_push(&s->lines, read_line(s, names, text.items));
  }
  vec_free(&text);
  return line;
}

// Every edit relies on this much.
static bool has_whole_blocks(const Sketch *s) {
  bool is_open = false;
  VEC_EACH (line, &s->lines) {
    if (is_open == (line->kind == LINE_LABEL) || (line->kind == LINE_PHI && line->count % 2))
      return false;
    is_open = line->kind != LINE_TERMINATOR;
  }
  return s->lines.count && !is_open;
}

bool sketch_read(Sketch *s, Pool *pool, const char *text) {
  *s = (Sketch){.pool = pool};
  Buffer preamble = {0};
  Map names = {0};
  bool is_read = !strpbrk(text, "\1\2");
  for (const char *line = text + (starts_with(text, SKETCH_MAGIC) ? strlen(SKETCH_MAGIC) : 0); is_read && *line;
       line = following_line(line)) {
    if (starts_with(line, "define ")) {
      is_read = !s->lines.count && read_header(s, &names, line + strlen("define "));
      line = read_body(s, &names, following_line(line));
    } else if (*line == ';' || starts_with(line, "target ")) {
      buffer_append(&preamble, line, (size_t)(following_line(line) - line));
    } else if (*line != '\n') {
      vec_push(&s->entities, pool_intern(pool, line, strcspn(line, "\n")));
    }
  }
  s->preamble = pool_intern(pool, preamble.items, preamble.count);
  vec_free(&preamble);
  map_free(&names);
  return is_read && has_whole_blocks(s);
}
