// The encoding at symbolic widths against the interpreter, for each opcode and flag, on all inputs at 1 to 4 bits.
#include "smt/interpret/run.h"
#include "smt/widths/operation.h"

#include "tests/unit/unit.h"

enum { EXHAUSTIVE_BITS = 4, OPERANDS = 3, MAX_TERMS = 256, MAX_EXPONENT = 40 };

// `values` has those of the variables and of all earlier terms. An exponent is large only where the result is poison.
static int64_t evaluate(const IntNode *node, const int64_t *values, int64_t own) {
  int64_t a = values[node->of[0]], b = values[node->of[1]], k = node->op == INT_POW2 ? a : b,
          power = (int64_t)1 << MIN(MAX(k, 0), MAX_EXPONENT), low = a & (power - 1);
  switch (node->op) {
  case INT_NUMERAL: return (int64_t)node->magnitude;
  case INT_VARIABLE:
  case INT_PROPOSITION: return own;
  case INT_TRUE: return 1;
  case INT_FALSE: return 0;
  case INT_NOT: return !a;
  case INT_AND:
  case INT_BIT_AND: return a & b;
  case INT_OR:
  case INT_BIT_OR: return a | b;
  case INT_BIT_XOR: return a ^ b;
  case INT_EQUAL: return a == b;
  case INT_LESS: return a < b;
  case INT_ITE: return a ? b : values[node->of[2]];
  case INT_ADD: return a + b;
  case INT_SUBTRACT: return a - b;
  case INT_POW2: return power;
  case INT_LOW: return low;
  case INT_SIGNED: return 2 * low < power ? low : low - power;
  case INT_SHL: return a * power;
  case INT_SHR: return (a - low) / power;
  case INT_MULTIPLY: return a * b;
  case INT_QUOTIENT: return b ? a / b : 0;
  case INT_ONES: return __builtin_popcountll((uint64_t)a);
  case INT_LENGTH: return bits_length((Bits)a);
  case INT_TRAILING: return bits_trailing_zeros((Bits)a);
  default: UNREACHABLE();
  }
}

static Scalar interpret(Run *run, const IntOperation *symbolic, const Scalar *operands, unsigned from, unsigned to,
                        bool *overflows) {
  Operation operation = {.op = (uint16_t)symbolic->op,
                         .type = type_int(to),
                         .flags = (uint16_t)symbolic->flags,
                         .variant = (uint8_t)symbolic->predicate};
  if (opcode_table[symbolic->op].form != FORM_OVERFLOW)
    return compute_scalar(run, &operation, operands, from);
  Scalar result = {.poison = operands[0].poison || operands[1].poison};
  *overflows = compute_overflow(symbolic->op, operands[0].bits, operands[1].bits, from, &result.bits);
  return result;
}

// A literal width of 1 is encoded in its own way.
static void compare_at(IntOperation operation, unsigned from, unsigned to, bool is_literal) {
  const OpcodeInfo *info = &opcode_table[operation.op];
  Formulas f = {0};
  IntLane operands[OPERANDS];
  int64_t values[MAX_TERMS] = {0};
  operation.width = is_literal ? int_numeral(&f, from) : int_fresh(&f, INT_VARIABLE);
  operation.result_width = from == to ? operation.width : int_numeral(&f, to);
  values[operation.width] = from;
  for (size_t i = 0; i < OPERANDS; i++)
    operands[i] = (IntLane){int_fresh(&f, INT_VARIABLE), int_fresh(&f, INT_PROPOSITION)};
  IntLane result = int_compute(&f, &operation, operands);
  IntTerm traps = int_traps(&f, &operation, operands),
          overflow_bit = info->form == FORM_OVERFLOW ? int_overflow_bit(&f, &operation, operands) : 0;
  REQUIRE(f.entries.count < MAX_TERMS);
  for (unsigned input = 0; input < 1U << (from + 1) * (unsigned)info->operand_count; input++) {
    Scalar scalars[OPERANDS];
    for (unsigned i = 0, rest = input; i < OPERANDS; i++, rest >>= from + 1) {
      scalars[i] = (Scalar){.bits = rest >> 1 & bits_mask(from), .poison = rest & 1};
      values[operands[i].value] = (int64_t)scalars[i].bits;
      values[operands[i].poison] = scalars[i].poison;
    }
    for (IntTerm t = 1; t <= f.entries.count; t++)
      values[t] = evaluate(int_node(&f, t), values, values[t]);
    Run run = {0};
    bool overflows = false;
    Scalar expected = interpret(&run, &operation, scalars, from, to, &overflows);
    bool is_undefined = run.end == RUN_UNDEFINED,
         same_value = values[result.value] == (int64_t)expected.bits && values[overflow_bit] == overflows;
    if (values[traps] != is_undefined ||
        (!is_undefined && (values[result.poison] != expected.poison || (!expected.poison && !same_value))))
      fail_msg("%s with flags %u, from i%u to i%u, on input %u", info->spelling, operation.flags, from, to, input);
  }
  pool_free(&f);
}

static bool is_well_typed(Opcode op, unsigned from, unsigned to) {
  Form form = opcode_table[op].form;
  if (op == OP_TRUNC || opcode_is_ext(op))
    return op == OP_TRUNC ? to < from : to > from;
  if (op == OP_ICMP || form == FORM_THREE_WAY)
    return (op == OP_ICMP) == (to == 1);
  return from == to && op != OP_BSWAP && op != OP_BITREVERSE && // which are uninterpreted
         (form == FORM_BINARY || form == FORM_INTRINSIC || form == FORM_OVERFLOW);
}

static void each_operation_agrees(void **state) {
  (void)state;
  unsigned compared = 0;
  for (Opcode op = 0; op < OPCODE_COUNT; op++) {
    for (unsigned shape = 0; shape < 2 * EXHAUSTIVE_BITS * EXHAUSTIVE_BITS; shape++) {
      unsigned from = 1 + shape / 2 % EXHAUSTIVE_BITS, to = 1 + shape / 2 / EXHAUSTIVE_BITS;
      for (unsigned flags = 0; flags <= FLAGS_POISON && is_well_typed(op, from, to); flags++)
        for (Predicate p = 0; p < (op == OP_ICMP ? PREDICATE_COUNT : 1) && !(flags & ~opcode_table[op].allowed_flags);
             p++, compared++)
          compare_at((IntOperation){.op = op, .flags = flags, .predicate = p}, from, to, shape % 2);
    }
  }
  assert_true(compared > 700);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_operation_agrees)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
