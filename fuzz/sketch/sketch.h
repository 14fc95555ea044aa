// A sketch is one function as lines of LLVM's own text, with holes for the operands. It knows where the values are and
// what types they have, and nothing of what an instruction means, so any function can be changed in this form.
// Its text is version 2 of the fuzzers' input format.
#pragma once

#include "engine/support/buffer.h"
#include "engine/support/pool.h"

#define SKETCH_MAGIC "; widen input 2\n"
enum { MAX_SKETCH_BYTES = 32768 };

typedef uint32_t LocalId; // an argument, a block or a result, written %vN; 0 is none

typedef enum { ROLE_FREE, ROLE_CONSTANT, ROLE_FIXED } OperandRole; // what may take an operand's place

typedef struct {
  Text type;
  LocalId local;
  Text constant; // unless it is a local
  OperandRole role;
} SketchOperand;

typedef enum {
  LINE_OTHER,
  LINE_LABEL,
  LINE_PHI,
  LINE_PAD, // like a phi, it must lead its block
  LINE_BINARY,
  LINE_COMPARE,
  LINE_CAST,
  LINE_CALL,
  LINE_MEMORY,
  LINE_TERMINATOR,
} LineKind;

enum { OPERAND_HOLE = 1, OWN_NAME_HOLE = 2 }; // bytes of a form

typedef struct {
  LineKind kind;
  LocalId local;
  Text type;           // of its result; 0 if that is void or not known
  Text marker, opcode; // the first is `tail` or one of its kind
  unsigned flags;      // a bit for each of `sketch_flags`
  Text form;           // what follows the flags
  uint32_t first, count;
} SketchLine;

typedef struct {
  LocalId local;
  Text type, attributes; // each attribute is followed by a space
} SketchParameter;

typedef struct {
  Pool *pool;                // borrowed
  Text preamble;             // comments, the layout and the triple: what the functions of one module share
  IdList entities;           // the lines of the types, globals, declarations and metadata that it may mention
  Text head, result, ending; // before the result's type, that type, and after the parameters
  bool variadic;
  VEC(SketchParameter) parameters;
  VEC(SketchLine) lines; // the first is a label
  VEC(SketchOperand) operands;
  LocalId last_local;
} Sketch;

typedef VEC(SketchOperand) SketchValues;

static inline const char *sketch_text(const Sketch *s, Text text) { return pool_get(s->pool, text); }
static inline SketchOperand *sketch_operand(const Sketch *s, const SketchLine *line, uint32_t index) {
  return &s->operands.items[line->first + index];
}
static inline bool line_is(const Sketch *s, const SketchLine *line, const char *opcode) {
  return strcmp(sketch_text(s, line->opcode), opcode) == 0;
}
static inline SketchOperand line_value(const SketchLine *line) {
  return (SketchOperand){.type = line->type, .local = line->local};
}

// read.c
extern const char *const sketch_flags[]; // in the order in which LLVM prints them; ends in NULL
bool is_sketch(const void *data, size_t size);
// Takes a module with one definition, as widen or LLVM prints it. The sketch must be freed even if this fails.
bool sketch_read(Sketch *s, Pool *pool, const char *text);
SketchLine sketch_read_line(Sketch *s, const char *text); // whose locals are the sketch's; it is not inserted
unsigned line_allowed_flags(const Sketch *s, const SketchLine *line);
const char *listed_word(const char *list, const char *word, size_t length); // in a list with spaces; NULL if absent

// write.c
typedef struct {
  Map lines; // from a name to the Text of its line
  Buffer types, globals, trailer;
} SketchEntities;

void sketch_write_line(Buffer *out, const Sketch *s, const SketchLine *line); // with no newline
void sketch_write_function(Buffer *out, const Sketch *s, const char *name);
// Gathers what the function needs round it. Fails if another function has given one of its names another meaning.
bool sketch_add_entities(SketchEntities *entities, const Sketch *s);
void sketch_write_module(Buffer *out, const SketchEntities *entities, const char *preamble, const char *functions);
void sketch_entities_free(SketchEntities *entities);
void sketch_write(Buffer *out, const Sketch *s); // as a stored input

// edit.c. A position is the index of the line before which something is, or is to go.
void sketch_begin(Sketch *s, Pool *pool, Text result); // with one empty block
void sketch_copy(Sketch *s, const Sketch *from);
void sketch_free(Sketch *s);
SketchOperand sketch_add_parameter(Sketch *s, Text type);
void sketch_insert(Sketch *s, uint32_t position, SketchLine line);
uint32_t sketch_position_of(const Sketch *s, LocalId local); // the number of lines if no line defines it
uint32_t sketch_user_of(const Sketch *s, uint32_t operand);
uint32_t sketch_block_of(const Sketch *s, uint32_t position);
uint32_t sketch_block_end(const Sketch *s, uint32_t position);      // its terminator
uint32_t sketch_position_of_use(const Sketch *s, uint32_t operand); // for a phi, the end of the block it comes from
bool sketch_has_room(const Sketch *s, uint32_t position);           // for an ordinary instruction
void sketch_values_at(const Sketch *s, uint32_t position, Text type, SketchValues *values); // of any type, for 0
void sketch_set_operand(Sketch *s, uint32_t operand, SketchOperand value);
void sketch_replace(Sketch *s, LocalId old, SketchOperand value);
uint32_t sketch_use_count(const Sketch *s, LocalId local);
void sketch_sweep(Sketch *s); // removes the values and parameters that nothing uses
