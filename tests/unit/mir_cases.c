#include "tests/unit/mir_cases.h"

enum { IMMEDIATES = 4, CONDITIONS = 16 };

static unsigned variants_of(const MirOpcode *opcode, unsigned conditions) {
  return strchr(opcode->signature, 'c') ? conditions : strpbrk(opcode->signature, "ijqhu") ? IMMEDIATES : 1;
}

// The extremes first.
static void add_immediate(Buffer *out, Bench *b, unsigned variant, unsigned bits, bool is_signed) {
  Bits value = variant == 0 ? bits_sign(bits) : variant == 1 ? bits_mask(bits) : random_boundary_bits(&b->random, bits);
  buffer_add_signed(out, is_signed ? bits_signed(value, bits) : (SignedBits)value);
}

static bool add_constant_operand(Buffer *out, Bench *b, const MirOpcode *opcode, char letter, unsigned variant) {
  unsigned bits = opcode->row->traits & ROW_ON_WORDS ? 32 : opcode->bits ? opcode->bits : WORD_BITS;
  switch (letter) {
  case 'i': add_immediate(out, b, variant, MIN(bits, opcode->table->immediate_bits), true); return true;
  case 'j': add_immediate(out, b, variant, 8, true); return true;
  case 'q': add_immediate(out, b, variant, bits, true); return true;
  case 'h': add_immediate(out, b, variant, bits == WORD_BITS ? 6 : 5, false); return true;
  case 'u': add_immediate(out, b, variant, opcode->table->unsigned_bits, false); return true;
  case 'c': buffer_printf(out, "%u", variant); return true;
  case 'b': buffer_add(out, "%bb.2"); return true;
  default: return false;
  }
}

static void add_case(Bench *b, const MirOpcode *opcode, Buffer *body) {
  vec_push(&b->cases, (Case){buffer_release(body), opcode});
}

static void add_riscv_cases(Bench *b, const MirOpcode *opcode) {
  const char *signature = opcode->signature;
  for (unsigned variant = 0; variant < variants_of(opcode, 0); variant++) {
    Buffer body = {0};
    buffer_printf(&body, "%s%s", *signature == 'd' ? "%10:gpr = " : "", opcode->name);
    for (unsigned i = *signature == 'd', used = 0; signature[i]; i++, used++) {
      buffer_add(&body, used ? ", " : " ");
      if (signature[i] == 'r')
        buffer_printf(&body, "%%%u", used);
      else if (!add_constant_operand(&body, b, opcode, signature[i], variant))
        buffer_add(&body, "%stack.0, 0");
    }
    if (strchr(signature, 'b'))
      buffer_add(&body, "\nbb.1:\n%20:gpr = XORI %2, 1\nPseudoBR %bb.2\nbb.2:\n%10:gpr = PHI %2, %bb.0, %20, %bb.1");
    else if (*signature != 'd')
      buffer_add(&body, "\n%10:gpr = LD %stack.0, 0");
    buffer_add(&body, "\n%11:gpr = COPY $x0\n");
    add_case(b, opcode, &body);
  }
}

static const char *const riscv_bodies[] = {
    "%20:gpr = ADDI %0, -2048\n%10:gpr = ADDI %20, 7\n%21:gpr = ADDI %stack.0, 4\n%11:gpr = LHU %21, -2\n",
    "%20:gpr = LUI target-flags(riscv-hi) @g\n%10:gpr = LD %20, target-flags(riscv-lo) @g + 8\n"
    "%21:gpr = ADDI %20, target-flags(riscv-lo) @g\n%11:gpr = LD %21, 0\n",
    "%20:gpr = PseudoMovAddr target-flags(riscv-hi) @g + 8, target-flags(riscv-lo) @g + 8\n%10:gpr = LD %20, -8\n"
    "%21:gpr = LUI target-flags(riscv-hi) %const.0\n%11:gpr = LD %21, target-flags(riscv-lo) %const.0\n",
    "%20:gpr = PseudoLLA @g + 8\n%10:gpr = LD %20, 0\n%21:gpr = PseudoLGA @g\n%11:gpr = LD %21, 0\n",
    "%20:gpr = IMPLICIT_DEF\n%21:gpr = SLLI %20, 8\n%10:gpr = OR %21, %0\n%11:gpr = COPY %1\n",
    NULL};

static const char *x86_part(unsigned bits) {
  return bits == 8 ? ".sub_8bit" : bits == 16 ? ".sub_16bit" : bits == 32 ? ".sub_32bit" : "";
}

static const char *x86_accumulator(unsigned bits, bool is_high) {
  static const char *const names[][2] = {{"$al", "$ah"}, {"$ax", "$dx"}, {"$eax", "$edx"}, {"$rax", "$rdx"}};
  return names[(bits > 8) + (bits > 16) + (bits > 32)][is_high];
}

// The width at which it works on $rax and $rdx, or 0.
static unsigned x86_accumulator_bits(const MirOpcode *opcode) {
  if (!*opcode->signature)
    return opcode->row->detail;
  return !opcode->signature[1] && (strstr(opcode->name, "MUL") || strstr(opcode->name, "DIV")) ? opcode->bits : 0;
}

static void add_x86_implicit(Buffer *out, const MirOpcode *opcode, unsigned bits) {
  if (opcode->row->traits & ROW_SETS_FLAGS)
    buffer_add(out, ", implicit-def $eflags");
  if (opcode->row->traits & ROW_READS_FLAGS)
    buffer_add(out, ", implicit $eflags");
  if (ends_with(opcode->name, "CL"))
    buffer_add(out, ", implicit $cl");
  for (unsigned is_high = 0; bits && is_high < 2; is_high++)
    buffer_printf(out, ", implicit-def %s, implicit %s", x86_accumulator(bits, is_high),
                  x86_accumulator(bits, is_high));
  if (bits == 8)
    buffer_add(out, ", implicit-def $ax, implicit $ax");
}

// What a register of 32 bits has above it counts too.
static void add_x86_widening(Buffer *out, unsigned to, unsigned from, unsigned bits) {
  if (bits == 32)
    buffer_printf(out, "%%%u:gr64 = SUBREG_TO_REG 0, %%%u, %%subreg.sub_32bit\n", to, from);
  else
    buffer_printf(out, "%%%u:gr64 = %s %%%u\n", to,
                  bits == 8    ? "MOVZX64rr8"
                  : bits == 16 ? "MOVZX64rr16"
                               : "COPY",
                  from);
}

// A bit for each condition, with the carry lowest. None of these instructions changes a flag.
static void add_x86_conditions(Buffer *out, unsigned to) {
  buffer_add(out, "%100:gr64_nosp = MOV64ri 0\n");
  for (unsigned i = 1; i <= CONDITIONS; i++)
    buffer_printf(out,
                  "%%%u:gr8 = SETCCr %u, implicit $eflags\n%%%u:gr64 = MOVZX64rr8 %%%u\n"
                  "%%%u:gr64_nosp = LEA64r %%%u, 2, %%%u, 0, $noreg\n",
                  200 + i, (i + 2) % CONDITIONS, 300 + i, 200 + i, 100 + i, 300 + i, 99 + i);
  buffer_printf(out, "%%%u:gr64 = COPY %%%u\n", to, 100 + CONDITIONS);
}

static void add_x86_result(Buffer *out, const MirOpcode *opcode, unsigned bits, bool wants_flags) {
  const char *signature = opcode->signature;
  unsigned own = x86_accumulator_bits(opcode);
  for (unsigned is_high = 0; own && is_high < (wants_flags ? 1 : 2); is_high++) {
    buffer_printf(out, "%%%u:gr%u = COPY %s\n", 40 + is_high, MAX(own, 16),
                  x86_accumulator(MAX(own, 16), is_high && own > 8));
    add_x86_widening(out, 10 + is_high, 40 + is_high, MAX(own, 16));
  }
  if (strchr(signature, 'b'))
    buffer_add(out, "bb.1:\n%20:gr64 = NOT64r %0\nJMP_1 %bb.2\nbb.2:\n%10:gr64 = PHI %0, %bb.0, %20, %bb.1\n"
                    "%11:gr64 = COPY %1\n");
  else if (*signature == 'd')
    add_x86_widening(out, 10, 30, bits);
  else if (!own && *signature == 'm')
    buffer_add(out, "%10:gr64 = MOV64rm %stack.0, 1, $noreg, 0, $noreg\n");
  else if (!own)
    buffer_add(out, "%10:gr64 = COPY %0\n");
  if (wants_flags && !strchr(signature, 'b'))
    add_x86_conditions(out, 11);
}

// The flags are first those of comparing the last two arguments.
static void add_x86_case(Bench *b, const MirOpcode *opcode, unsigned variant, bool wants_flags) {
  const char *signature = opcode->signature;
  unsigned own = x86_accumulator_bits(opcode), bits = opcode->bits;
  const char *norex = ends_with(opcode->name, "NOREX") ? "_norex" : "";
  Buffer body = {0}, operands = {0};
  if (!bits)
    bits = starts_with(opcode->name, "SETCC") ? 8 : ends_with(opcode->name, "64") ? WORD_BITS : 32;
  for (unsigned i = *signature == 'd', used = own != 0; signature[i]; i++) {
    unsigned width = signature[i] == 'n' ? opcode->source_bits : bits;
    buffer_add(&operands, ", ");
    if (strchr("rn", signature[i])) {
      buffer_printf(&body, "%%%u:gr%u%s = COPY %%%u%s\n", 50 + i, width, width == 8 ? norex : "", used++,
                    x86_part(width));
      buffer_printf(&operands, "%%%u", 50 + i);
    } else if (!add_constant_operand(&operands, b, opcode, signature[i], variant)) {
      buffer_add(&operands, "%stack.0, 1, $noreg, 0, $noreg");
    }
  }
  add_x86_implicit(&operands, opcode, own);
  buffer_add(&body, "%60:gr8 = COPY %3.sub_8bit\nCMP64rr %2, %3, implicit-def $eflags\n");
  buffer_add(&body, own ? "$rax = COPY %0\n$rdx = COPY %2\n" : ends_with(opcode->name, "CL") ? "$cl = COPY %60\n" : "");
  if (*signature == 'd')
    buffer_printf(&body, "%%30:gr%u%s = ", bits, norex);
  buffer_printf(&body, "%s%s\n", opcode->name, operands.count ? operands.items + 1 : "");
  add_x86_result(&body, opcode, bits, wants_flags);
  add_case(b, opcode, &body);
  vec_free(&operands);
}

static void add_x86_cases(Bench *b, const MirOpcode *opcode) {
  for (unsigned variant = 0; variant < variants_of(opcode, CONDITIONS); variant++)
    add_x86_case(b, opcode, variant, true);
  if (x86_accumulator_bits(opcode))
    add_x86_case(b, opcode, 0, false);
}

static const char *const x86_bodies[] = {
    "%20:gr64_nosp = COPY %1\n%10:gr64 = LEA64r %0, 8, %20, -2147483648, $noreg\n"
    "%21:gr32 = LEA64_32r $noreg, 4, %20, 77, $noreg\n%11:gr64 = SUBREG_TO_REG 0, %21, %subreg.sub_32bit\n",
    "%20:gr64_nosp = AND64ri32 %0, 1, implicit-def $eflags\n%10:gr64 = MOV64rm $noreg, 8, %20, @g, $noreg\n"
    "%11:gr64 = MOV64rm $rip, 1, $noreg, @g + 8, $noreg\n",
    "%20:gr64 = MOV64rm $rip, 1, $noreg, target-flags(x86-gotpcrel) @g, $noreg\n"
    "%10:gr64 = MOV64rm %20, 1, $noreg, 8, $noreg\n%11:gr64 = MOV64rm $rip, 1, $noreg, %const.0, $noreg\n",
    "%20:gr64 = IMPLICIT_DEF\n%21:gr16 = COPY %0.sub_16bit\n%10:gr64_with_sub_8bit = INSERT_SUBREG %20, %21, "
    "%subreg.sub_16bit\n"
    "%22:gr8 = COPY %2.sub_8bit\n%11:gr64_with_sub_8bit = INSERT_SUBREG %1, %22, %subreg.sub_8bit\n",
    "%20:gr32_abcd = COPY %0.sub_32bit\n%21:gr8_norex = COPY %20.sub_8bit_hi\n%22:gr32_norex = MOVZX32rr8_NOREX %21\n"
    "%10:gr64 = SUBREG_TO_REG 0, %22, %subreg.sub_32bit\n%11:gr64 = COPY %1\n",
    NULL};

static void add_generic_operand(Buffer *before, Buffer *out, Bench *b, char letter, unsigned used, unsigned bits) {
  unsigned width = letter == 't' ? 1 : letter == 'n' ? bits / 2 : letter == 'w' ? WORD_BITS : bits;
  if (letter == 'h') {
    buffer_printf(out, "%u", 1 + random_below(&b->random, bits / 2));
  } else if (letter == 'q') {
    buffer_printf(out, "i%u ", bits);
    add_immediate(out, b, 2, bits, true);
  } else {
    buffer_printf(before, "%%%u:_(s%u) = %s %%%u\n", 50 + used, width, width < WORD_BITS ? "G_TRUNC" : "COPY", used);
    buffer_printf(out, "%%%u", 50 + used);
  }
}

static void add_generic_case(Bench *b, const MirOpcode *opcode, unsigned variant, unsigned bits) {
  const char *signature = opcode->signature;
  unsigned defs = (unsigned)strspn(signature, "do");
  Buffer body = {0}, line = {0}, after = {0};
  for (unsigned i = 0; i < defs; i++) {
    unsigned width = signature[i] == 'o' ? 1 : bits;
    buffer_printf(&line, "%%%u:_(s%u)%s", 30 + i, width, i + 1 < defs ? ", " : " = ");
    buffer_printf(&after, "%%%u:_(s64) = %s %%%u\n", 10 + i, width < WORD_BITS ? "G_ZEXT" : "COPY", 30 + i);
  }
  buffer_add(&line, opcode->name);
  for (unsigned i = defs; signature[i]; i++) {
    buffer_add(&line, i > defs ? ", " : " ");
    if (signature[i] == 'c')
      buffer_printf(&line, "intpred(%s)", predicate_spellings[variant]);
    else
      add_generic_operand(&body, &line, b, signature[i], i - defs - (signature[defs] == 'c'), bits);
  }
  buffer_printf(&body, "%s\n%s%s", line.items, buffer_string(&after), defs < 2 ? "%11:_(s64) = COPY %3\n" : "");
  add_case(b, opcode, &body);
  vec_free(&line);
  vec_free(&after);
}

static void add_generic_cases(Bench *b, const MirOpcode *opcode) {
  for (unsigned bits = opcode->bits ? opcode->bits : 16; bits <= (strchr(opcode->signature, 'w') ? 32 : WORD_BITS);
       bits *= 2)
    for (unsigned variant = 0; variant < variants_of(opcode, PREDICATE_COUNT); variant++)
      add_generic_case(b, opcode, variant, bits);
}

#define GENERIC_BODIES                                                                                                 \
  "%20:_(s64) = G_CONSTANT i64 5\n%21:_(s64) = G_CONSTANT i64 11\n%10:_(s64) = G_UBFX %0, %20, %21\n"                  \
  "%11:_(s64) = G_SBFX %0, %20, %21\n",                                                                                \
      "%20:_(s32), %21:_(s32) = G_UNMERGE_VALUES %0\n%10:_(s64) = G_MERGE_VALUES %21, %20\n%11:_(s64) = COPY %1\n",    \
      "%20:_(p0) = G_INTTOPTR %0\n%21:_(p0) = G_PTR_ADD %20, %1\n%22:_(p0) = G_PTRMASK %20, %2\n"                      \
      "%10:_(s64) = G_PTRTOINT %21\n%11:_(s64) = G_PTRTOINT %22\n",                                                    \
      "%10:_(s64) = G_ZEXTLOAD %4 :: (load (s16))\n%11:_(s64) = G_SEXTLOAD %4 :: (load (s8))\n",                       \
      "G_STORE %0, %4 :: (store (s16))\n%10:_(s64) = G_LOAD %4 :: (load (s64))\n"                                      \
      "%11:_(s64) = G_LOAD %4 :: (load (s32))\n",                                                                      \
      "%20:_(p0) = G_GLOBAL_VALUE @g\n%10:_(s64) = G_LOAD %20 :: (load (s64))\n%11:_(s64) = G_IMPLICIT_DEF\n",         \
      "%20:_(s1) = G_TRUNC %0\n%21:_(s64) = G_XOR %1, %2\nG_BRCOND %20, %bb.2\nbb.1:\nG_BR %bb.2\nbb.2:\n"             \
      "%10:_(s64) = G_PHI %1, %bb.0, %21, %bb.1\n%11:_(s64) = COPY %1\n"

static const char *const aarch64_bodies[] = {
    GENERIC_BODIES,
    "%20:gpr64(p0) = ADRP target-flags(aarch64-page) @g + 8\n"
    "%21:_(p0) = G_ADD_LOW %20, target-flags(aarch64-pageoff, aarch64-nc) @g + 8\n"
    "%10:_(s64) = G_LOAD %21 :: (load (s64))\n%11:_(s64) = COPY %1\n",
    NULL};

static const char *const riscv_generic_bodies[] = {
    GENERIC_BODIES,
    "%20:_(p0) = G_CONSTANT_POOL %const.0\n%10:_(s64) = G_LOAD %20 :: (load (s64) from constant-pool)\n"
    "%11:_(s64) = COPY %1\n",
    NULL};

#define GENERIC_PROLOGUE(a, b, c, d)                                                                                   \
  "liveins: " a ", " b ", " c ", " d "\n%0:_(s64) = COPY " a "\n%1:_(s64) = COPY " b "\n%2:_(s64) = COPY " c           \
  "\n%3:_(s64) = COPY " d "\n%4:_(p0) = G_FRAME_INDEX %stack.0\nG_STORE %1, %4 :: (store (s64))\n"
#define RISCV_EPILOGUE "$x10 = COPY %10\n$x11 = COPY %11\nPseudoRET implicit $x10, implicit $x11\n"

const Machine machines[MACHINE_COUNT] = {
    {"aarch64-unknown-linux-gnu",
     {"-start-before=legalizer", "-global-isel", "-global-isel-abort=0"},
     MIR_LEGALIZER,
     GENERIC_PROLOGUE("$x0", "$x1", "$x2", "$x3"),
     "$x0 = COPY %10\n$x1 = COPY %11\nRET_ReallyLR implicit $x0, implicit $x1\n",
     add_generic_cases,
     aarch64_bodies},
    {"riscv64-unknown-linux-gnu",
     {"-start-before=legalizer", "-global-isel", "-global-isel-abort=0"},
     MIR_LEGALIZER,
     GENERIC_PROLOGUE("$x10", "$x11", "$x12", "$x13"),
     RISCV_EPILOGUE,
     add_generic_cases,
     riscv_generic_bodies},
    {"riscv64-unknown-linux-gnu",
     {"-start-after=finalize-isel"},
     MIR_ISEL,
     "liveins: $x10, $x11, $x12, $x13\n%0:gpr = COPY $x10\n%1:gpr = COPY $x11\n%2:gpr = COPY $x12\n"
     "%3:gpr = COPY $x13\nSD %1, %stack.0, 0\n",
     RISCV_EPILOGUE,
     add_riscv_cases,
     riscv_bodies},
    {"x86_64-unknown-linux-gnu",
     {"-start-after=finalize-isel"},
     MIR_ISEL,
     "liveins: $rdi, $rsi, $rdx, $rcx\n%0:gr64_with_sub_8bit = COPY $rdi\n%1:gr64_with_sub_8bit = COPY $rsi\n"
     "%2:gr64_with_sub_8bit = COPY $rdx\n%3:gr64_with_sub_8bit = COPY $rcx\nMOV64mr %stack.0, 1, $noreg, 0, $noreg, "
     "%1\n",
     "$rax = COPY %10\n$rdx = COPY %11\nRET 0, $rax, $rdx\n",
     add_x86_cases,
     x86_bodies},
};

bool needs_own_body(const MirOpcode *opcode, MirStage stage) {
  static const char *const names[] = {"COPY",      "IMPLICIT_DEF", "G_IMPLICIT_DEF", "G_UBFX",
                                      "G_SBFX",    "G_INTTOPTR",   "ADDI",           "LEA64r",
                                      "LEA64_32r", "PseudoRET",    "RET_ReallyLR"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(opcode->name, names[i]) == 0)
      return true;
  return strpbrk(opcode->signature, stage == MIR_LEGALIZER ? "*spb" : "*s") || strcmp(opcode->signature, "b") == 0;
}

void add_all_cases(Bench *b) {
  const Machine *machine = b->machine;
  VEC_EACH (opcode, mir_opcodes(mir_target_for(machine->triple, machine->stage, &(Error){0}), machine->stage))
    if (!needs_own_body(opcode, machine->stage))
      machine->add_cases(b, opcode);
  for (const char *const *body = machine->bodies; *body; body++)
    vec_push(&b->cases, (Case){copy_string(*body), NULL});
}
