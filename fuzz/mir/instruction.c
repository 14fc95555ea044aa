// Reading one line of a machine function. Each reader takes what it knows from the front of the text, and whatever is
// left over is the instruction's problem.
#include "fuzz/mir/mir.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

#include <ctype.h>

enum { POINTER_BITS = 64, MAX_INDEX = 1 << 24, MAX_ALIGN_LOG2 = 32 };

// They promise nothing about an integer instruction.
static const char HINT_FLAGS[] = "unpredictable\tnofpexcept\tnoconvergent";
// They are about liveness and allocation, which have no effect on a value.
static const char HINT_STATES[] = "killed\trenamable\tearly-clobber\tdebug-use";
// They are for alias analysis, and outside the verdict.
static const char ALIAS_METADATA[] = "!tbaa\t!alias.scope\t!noalias";

typedef struct {
  Pool *strings;
  const char *at;
} Cursor;

static bool take(Cursor *c, const char *prefix) {
  if (!starts_with(c->at, prefix))
    return false;
  c->at = skip_spaces(c->at + strlen(prefix));
  return true;
}

static const char *take_token(Cursor *c) {
  const char *token = mir_string(c->strings, c->at, token_end(c->at));
  c->at = skip_spaces(token_end(c->at));
  return token;
}

static bool take_one_of(Cursor *c, const char *words) {
  return words_contain(words, c->at, (size_t)(token_end(c->at) - c->at)) && take_token(c);
}

static bool take_number(Cursor *c, Bits *number) {
  const char *end = parse_bits(c->at, number);
  c->at = end ? skip_spaces(end) : c->at;
  return end != NULL;
}

static bool take_index(Cursor *c, uint32_t *index) {
  Bits number = 0;
  bool taken = take_number(c, &number) && number < MAX_INDEX;
  *index = (uint32_t)number;
  return taken;
}

static bool take_offset(Cursor *c, Bits *offset) {
  bool is_negative = take(c, "- ");
  if ((is_negative || take(c, "+ ")) && !take_number(c, offset))
    return false;
  *offset = is_negative ? -*offset : *offset;
  return true;
}

// As in (s32) and (p0).
static bool take_type(Cursor *c, unsigned *bits, bool *is_pointer) {
  uint32_t width = POINTER_BITS;
  *is_pointer = take(c, "(p0)");
  if (!*is_pointer && !((take(c, "(s") || take(c, "(i")) && take_index(c, &width) && take(c, ")")))
    return false;
  *bits = width;
  return width && width <= MAX_BITS;
}

static bool take_register_details(Cursor *c, MirOperand *o) {
  uint32_t tied;
  if (take(c, "."))
    o->sub_register = take_token(c);
  if (take(c, ":"))
    o->register_class = take_token(c);
  if (take(c, "(tied-def ") && !(take_index(c, &tied) && take(c, ")")))
    return false;
  return *c->at != '(' || take_type(c, &o->bits, &o->is_pointer);
}

// The name that may follow the number is only a reminder.
static bool take_numbered(Cursor *c, MirOperand *o) {
  static const struct {
    const char *prefix;
    MirOperandKind kind;
  } kinds[] = {{"%bb.", MIR_BLOCK}, {"%stack.", MIR_STACK}, {"%fixed-stack.", MIR_FIXED_STACK}, {"%const.", MIR_POOL}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (!take(c, kinds[i].prefix))
      continue;
    o->kind = kinds[i].kind;
    return take_index(c, &o->index) && (*c->at != '.' || take_token(c)) && take_offset(c, &o->value);
  }
  o->kind = MIR_VIRTUAL;
  return take(c, "%") && take_index(c, &o->index) && take_register_details(c, o);
}

static bool take_immediate(Cursor *c, MirOperand *o) {
  uint32_t bits = 0;
  o->kind = MIR_IMMEDIATE;
  if (take(c, "i") && !(take_index(c, &bits) && bits && bits <= MAX_BITS))
    return false;
  o->bits = bits;
  o->value = take(c, "true");
  return o->value || take(c, "false") || take_number(c, &o->value);
}

static bool take_predicate(Cursor *c, MirOperand *o) {
  const char *name = take_token(c);
  o->kind = MIR_PREDICATE;
  while (o->index < PREDICATE_COUNT && strcmp(name, predicate_spellings[o->index]) != 0)
    o->index++;
  return o->index < PREDICATE_COUNT && take(c, ")");
}

static bool take_operand_proper(Cursor *c, MirOperand *o) {
  if (starts_with(c->at, "target-flags(")) {
    const char *list = strchr(c->at, '('), *end = token_group_end(list);
    o->target_flags = mir_string(c->strings, list + 1, MAX(end - 1, list + 1));
    c->at = skip_spaces(end);
    if (*c->at != '@' && !starts_with(c->at, "%const."))
      return false;
  }
  if (take(c, "%subreg.")) {
    o->kind = MIR_SUB_REGISTER;
    o->sub_register = take_token(c);
    return true;
  }
  if (*c->at == '@' || *c->at == '$') {
    o->name = take_token(c);
    o->kind = *o->name == '@' ? MIR_GLOBAL : strcmp(o->name, "$noreg") == 0 ? MIR_NO_REGISTER : MIR_PHYSICAL;
    return o->kind == MIR_GLOBAL ? take_offset(c, &o->value) : take_register_details(c, o);
  }
  if (*c->at == '%')
    return take_numbered(c, o);
  return take(c, "intpred(") ? take_predicate(c, o) : take_immediate(c, o);
}

static bool take_operand(Cursor *c, MirInstruction *instruction, bool is_def) {
  MirOperand o = {.name = "", .sub_register = "", .register_class = "", .target_flags = "", .is_def = is_def};
  if (take(c, "debug-location ") || take(c, "debug-instr-number ")) {
    c->at = token_find(c->at, ",");
    return true;
  }
  bool defines = take(c, "implicit-def "), is_implicit = defines || take(c, "implicit ");
  for (const char *before = NULL; before != c->at;) {
    before = c->at;
    o.is_dead |= take(c, "dead ");
    o.is_undef |= take(c, "undef ");
    take_one_of(c, HINT_STATES);
  }
  o.is_def |= defines;
  if (!take_operand_proper(c, &o))
    return false;
  if (is_implicit)
    vec_push(&instruction->implicit, o);
  else
    vec_push(&instruction->operands, o);
  return !is_implicit || o.kind == MIR_PHYSICAL;
}

static bool take_alignment(Cursor *c, unsigned *align_log2) {
  Bits align = 0;
  bool taken = take_number(c, &align) && bits_power_of_two(align) && bits_trailing_zeros(align) <= MAX_ALIGN_LOG2;
  *align_log2 = bits_trailing_zeros(align);
  return taken;
}

static bool take_range(Cursor *c, MirAccess *a) {
  uint32_t bounds = 0;
  for (bool goes_on = take(c, "!{"); goes_on; goes_on = take(c, ",")) {
    MirOperand bound = {0};
    if (bounds == 2 * MAX_RANGES || !take_immediate(c, &bound) || !bound.bits)
      return false;
    a->range_bits = bound.bits;
    a->range.ranges[bounds / 2][bounds % 2] = bound.value & bits_mask(bound.bits);
    bounds++;
  }
  a->range.range_count = bounds / 2;
  return bounds && bounds % 2 == 0 && take(c, "}");
}

static bool take_claim(Cursor *c, MirAccess *a) {
  if (take(c, "align "))
    return take_alignment(c, &a->align_log2);
  if (take(c, "basealign "))
    return take_alignment(c, &a->base_align_log2);
  if (take(c, "!range "))
    return take_range(c, a);
  if (!take_one_of(c, ALIAS_METADATA))
    return false;
  c->at = token_find(c->at, ",)");
  return true;
}

static bool take_pointer(Cursor *c, MirAccess *a) {
  Bits offset = 0;
  bool is_named = take(c, "%ir.");
  if (*c->at == '`')
    c->at = skip_spaces(c->at + 1 + strcspn(c->at + 1, "`") + (strchr(c->at + 1, '`') != NULL));
  else if (is_named)
    a->pointer = take_token(c);
  else
    take_token(c);
  bool taken = take_offset(c, &offset);
  a->offset = (int64_t)offset;
  return taken;
}

// As in (volatile load (s16) from %ir.p + 2, align 1).
static bool take_access(Cursor *c, MirInstruction *instruction) {
  MirAccess a = {.pointer = ""};
  bool is_pointer;
  if (!take(c, "("))
    return false;
  for (const char *before = NULL; before != c->at;) {
    before = c->at;
    a.is_volatile |= take(c, "volatile ");
    a.is_dereferenceable |= take(c, "dereferenceable ");
    a.is_invariant |= take(c, "invariant ");
  }
  a.is_store = take(c, "store ");
  if (!(a.is_store || take(c, "load ")) || !take_type(c, &a.bits, &is_pointer) ||
      (take(c, a.is_store ? "into " : "from ") && !take_pointer(c, &a)))
    return false;
  // An alignment that is not stated is the size.
  a.align_log2 = bits_length((a.bits + 7) / 8 - 1);
  while (take(c, ","))
    if (!take_claim(c, &a))
      return false;
  vec_push(&instruction->accesses, a);
  return take(c, ")");
}

typedef enum { PART_DEFS, PART_USES, PART_ACCESSES } Part;

static void read_list(Pool *strings, MirInstruction *instruction, Part part, const char *at, const char *end) {
  for (at = skip_spaces(at); at < end && !instruction->problem;) {
    const char *comma = MIN(token_find(at, ","), end), *item = mir_string(strings, at, comma);
    Cursor c = {strings, item};
    bool taken =
        part == PART_ACCESSES ? take_access(&c, instruction) : take_operand(&c, instruction, part == PART_DEFS);
    if (!taken || *c.at)
      instruction->problem = item;
    at = comma < end ? skip_spaces(comma + 1) : end;
  }
}

static bool take_flag(Cursor *c, MirInstruction *instruction) {
  for (unsigned flag = 1; flag <= FLAG_NUSW; flag *= 2) {
    if (take_one_of(c, flag_spelling((Flag)flag))) {
      instruction->flags |= flag;
      return true;
    }
  }
  if (take_one_of(c, HINT_FLAGS))
    return true;
  if (!islower((unsigned char)*c->at))
    return false;
  instruction->problem = take_token(c);
  return true;
}

static const char *find_accesses(const char *at) {
  while (*(at = token_find(at, ":")) && at[1] != ':')
    at++;
  return at;
}

MirInstruction mir_instruction_read(Pool *strings, const char *line) {
  const char *end = token_find(line, ";");
  while (end > line && end[-1] == ' ')
    end--;
  MirInstruction instruction = {.line = mir_string(strings, line, end)};
  const char *equals = token_find(instruction.line, "=");
  Cursor c = {strings, *equals ? skip_spaces(equals + 1) : instruction.line};
  if (*equals)
    read_list(strings, &instruction, PART_DEFS, instruction.line,
              equals - (equals > instruction.line && equals[-1] == ' '));
  while (take_flag(&c, &instruction)) {
  }
  instruction.opcode = take_token(&c);
  const char *accesses = find_accesses(c.at);
  read_list(strings, &instruction, PART_USES, c.at, accesses);
  if (*accesses)
    read_list(strings, &instruction, PART_ACCESSES, accesses + strlen("::"), accesses + strlen(accesses));
  return instruction;
}

void mir_instruction_free(MirInstruction *instruction) {
  vec_free(&instruction->operands);
  vec_free(&instruction->implicit);
  vec_free(&instruction->accesses);
}
