// The interpreter against the encoding, for each opcode and flag: on all inputs at 1 to 4 bits, and on some at more.
#include "fuzz/harness/harness.h"

#include "engine/ir/verify.h"

#include "tests/unit/unit.h"

enum { EXHAUSTIVE_BITS = 4, SAMPLES = 60 };

static Function *function_of(Module *module, Operation operation, unsigned bits) {
  Function *f = function_new(module, "f", operation.type);
  Value block = ir_add_block(f), operands[3];
  uint32_t count = (uint32_t)opcode_table[operation.op].operand_count;
  for (uint32_t i = 0; i < count; i++)
    operands[i] = ir_add_argument(f, type_int(operation.op == OP_SELECT && !i ? 1 : bits), 0);
  ir_append(f, block, operation_of(OP_RET, (Type){0}), (Value[]){ir_append(f, block, operation, operands, count)}, 1);
  return f;
}

// Each argument takes every value, and poison.
static void bind(Model *s, const Function *f, uint32_t input, Random *random) {
  for (uint32_t i = 0; i < f->arguments.count; i++) {
    unsigned bits = ir_bits(f, f->arguments.items[i]), choices = (1U << MIN(bits, EXHAUSTIVE_BITS)) + 1;
    model_set(s, model_symbol(s, SYMBOL_ARGUMENT_BITS, i, bits, 0, 0, 0),
              bits > EXHAUSTIVE_BITS ? random_boundary_bits(random, bits) : input % choices);
    model_set(s, model_symbol(s, SYMBOL_ARGUMENT_POISON, i, 0, 0, 0, 0), input % choices == choices - 1);
    input /= choices;
  }
}

// Returns how many inputs were compared.
static uint32_t compare(Module *module, Operation operation, unsigned bits) {
  Function *f = function_of(module, operation, bits);
  Error error;
  uint32_t count = 1, compared = 0;
  VEC_EACH (argument, &f->arguments)
    count *= (1U << MIN(ir_bits(f, *argument), EXHAUSTIVE_BITS)) + 1;
  count = !ir_verify(f, &error) ? 0 : bits > EXHAUSTIVE_BITS ? SAMPLES : count;
  PairContext context;
  Terms terms = {0};
  Random random = {operation.op};
  Model *models = NEW(Model, count + 1);
  assert_true(context_build(&context, f, f, &error));
  for (uint32_t i = 0; i < count; i++) {
    model_begin(&models[i], &context, (Oracle){0});
    bind(&models[i], f, i, &random);
  }
  if (count && !semantics_agree(&terms, &context, models, count, &compared, &error))
    fail_msg("%s, flags %x, %u bits: they disagree %s", opcode_table[operation.op].spelling, operation.flags, bits,
             error.message);
  assert_int_equal(compared, count);
  for (uint32_t i = 0; i < count; i++)
    model_free(&models[i]);
  free(models);
  terms_free(&terms);
  context_free(&context);
  function_free(f);
  return compared;
}

// Tries every type that the opcode might have; the verifier throws out those that it cannot.
static uint32_t compare_forms(Module *module, Opcode op, unsigned flags, unsigned bits) {
  const Type types[] = {type_int(bits),
                        type_int(1),
                        type_int(MIN(bits + 1, MAX_BITS)),
                        type_int(MAX(bits - 1, 1)),
                        type_int(MAX_BITS),
                        type_overflow_pair(module->pool, type_int(bits))};
  unsigned variants = op == OP_ICMP ? PREDICATE_COUNT : 1, compared = 0;
  for (size_t i = 0; i < COUNT_OF(types); i++)
    for (unsigned variant = 0; variant < variants; variant++)
      compared += compare(module,
                          (Operation){.op = (uint16_t)op,
                                      .type = types[i],
                                      .flags = (uint16_t)flags,
                                      .variant = (uint8_t)variant,
                                      .immediate = opcode_table[op].form == FORM_IN_REGISTER ? bits / 2 : 0},
                          bits);
  return compared;
}

static void each_opcode_and_flag_agrees(void **state) {
  (void)state;
  static const unsigned widths[] = {1, 2, 3, 4, 7, 16, 33, 64, 127, 128};
  Pool pool = {0};
  Module *module = module_new(&pool);
  for (Opcode op = OP_ADD; op < OP_ASSUME; op++) {
    bool is_integer_operation =
        (opcode_table[op].form != FORM_OTHER || op == OP_ICMP || op == OP_SELECT || op == OP_FREEZE) &&
        op != OP_PTRTOINT && op != OP_INTTOPTR;
    unsigned allowed = opcode_table[op].allowed_flags, compared = 0;
    for (unsigned flags = 0; is_integer_operation && flags <= allowed; flags++)
      for (size_t i = 0; i < COUNT_OF(widths) && !(flags & ~allowed); i++)
        compared += compare_forms(module, op, flags, widths[i]);
    assert_true(compared || !is_integer_operation);
  }
  module_free(module);
  pool_free(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_opcode_and_flag_agrees)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
