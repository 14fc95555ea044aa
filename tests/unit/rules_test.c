// Holds the engine to corpus/rules/: on each @src its rule gives that @tgt, and it has no rule that the files lack.
#include "engine/llvm/reader.h"
#include "engine/promote/engine.h"
#include "engine/support/file.h"
#include "smt/model/pairs.h"
#include "smt/rules/generic.h"

#include "tests/unit/unit.h"

enum { CONSTANT = 0x35 };

static Module *read_rule(Pool *pool, CoveragePoint rule) {
  char *path = format_string(WIDEN_SOURCE "/corpus/rules/%c%s.ll", *coverage_point_name(rule) - 'A' + 'a',
                             coverage_point_name(rule) + 1);
  Buffer text = {0}, instance = {0};
  Generic generic = {0};
  Error error;
  Widths widths = {0};
  if (!file_read(path, &text, &error) || !generic_parse(&generic, text.items, &error))
    fail_msg("%s: %s", path, error.message);
  for (size_t i = 0; generic.names[i]; i++)
    widths.of[i] = generic.names[i] == 'M'   ? 4
                   : generic.names[i] == 'N' ? (rule == COVER_D3 ? 8 : 16)
                   : generic.names[i] == 'V' ? 24
                   : rule == COVER_D3        ? 16
                                             : 32;
  assert_true(generic_instantiate(&instance, &generic, widths, &error));
  generic_free(&generic);
  Module *module = read_printed_module(pool, instance.items, &error);
  assert_non_null(module);
  vec_free(&text);
  vec_free(&instance);
  free(path);
  return module;
}

static Value named(const Function *f, const char *name) {
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_node(f, v)->state != NODE_ERASED && strcmp(ir_text(f, ir_node(f, v)->spelling.name), name) == 0)
      return v;
  return 0;
}

static void make_constant(Function *f, const char *name) {
  if (named(f, name))
    ir_replace_uses(f, named(f, name), ir_int(f, ir_type(f, named(f, name)), CONSTANT));
}

// An any-extend is spelled out in the files as an or with junk.
static void assert_same_tree(const Function *made, Value v, const Function *stated, Value w) {
  if (ir_op(made, v) == OP_ANYEXT) {
    assert_int_equal(ir_op(stated, w), OP_OR);
    assert_same_tree(made, ir_operand(made, v, 0), stated, ir_operand(stated, ir_operand(stated, w, 0), 0));
    return;
  }
  // The DAG stage extends in a register, and a load extends itself.
  bool is_extension = ir_op(made, v) == OP_SEXT_INREG || (ir_op(made, v) == OP_AND && ir_op(stated, w) == OP_ZEXT) ||
                      (ir_op(made, v) == OP_LOAD && ir_operation(made, v)->variant);
  if (is_extension) {
    assert_int_equal(ir_op(stated, w), ir_op(made, v) == OP_SEXT_INREG ? OP_SEXT
                                       : ir_op(made, v) == OP_AND      ? OP_ZEXT
                                                                       : OP_OR);
    return;
  }
  assert_memory_equal(ir_operation(made, v), ir_operation(stated, w), sizeof(Operation));
  for (uint32_t i = 0; i < ir_operand_count(made, v); i++)
    assert_same_tree(made, ir_operand(made, v, i), stated, ir_operand(stated, w, i));
}

static Engine engine_for(Function *f, CoveragePoint rule) {
  return (Engine){.f = f,
                  .target = *target_named(rule >= COVER_D3 ? "synthetic" : "x86_64"),
                  .txn = {.function = f, .rule = COVER_NONE}};
}

static void apply(Function *f, CoveragePoint rule) {
  Engine e = engine_for(f, rule);
  if (rule == COVER_E4)
    ir_edit(f, named(f, "y"))->origin = (Origin){ir_op(f, named(f, "z")) == OP_SEXT ? ORIGIN_SIGN : ORIGIN_ZERO, 16};
  if (rule <= COVER_E10) {
    assert_int_equal(ext_rule_for(&e, named(f, "z")), rule);
    ext_apply_rule(&e, named(f, "z"), rule);
  } else {
    dag_promote(&e, named(f, rule == COVER_D3 ? "z" : rule == COVER_D4 ? "a" : "y"));
    assert_true(e.changed);
  }
  txn_free(&e.txn);
}

static void each_rule_gives_its_target(void **state) {
  (void)state;
  for (CoveragePoint rule = COVER_E1; rule <= COVER_D4; rule++) {
    Pool pool = {0};
    Pairs pairs = {0};
    Module *module = read_rule(&pool, rule);
    pairs_in_module(module, &pairs);
    assert_int_not_equal(pairs.count, 0);
    VEC_EACH (pair, &pairs) {
      make_constant(pair->source, rule == COVER_E8 ? "b" : "m");
      make_constant(pair->target, rule == COVER_E8 ? "wb" : "m");
      apply(pair->source, rule);
      Value last[2] = {ir_terminator(pair->source, pair->source->blocks.items[0]),
                       ir_terminator(pair->target, pair->target->blocks.items[0])};
      assert_same_tree(pair->source, last[0], pair->target, last[1]);
      if (ir_op(pair->target, ir_previous(pair->target, last[1])) == OP_STORE)
        assert_same_tree(pair->source, ir_previous(pair->source, last[0]), pair->target,
                         ir_previous(pair->target, last[1]));
    }
    vec_free(&pairs);
    module_free(module);
    pool_free(&pool);
  }
}

static bool file_states(CoveragePoint rule, Opcode ext, Opcode op, unsigned flags) {
  Pool pool = {0};
  Module *module = read_rule(&pool, rule);
  bool states = false;
  VEC_EACH (f, &module->functions) {
    Value z = named(*f, "z"), y = named(*f, "y");
    // A flag that a rule only carries along need not be there.
    states |= z && ir_op(*f, z) == ext && ir_op(*f, y) == op &&
              ((rule != COVER_E5 && rule != COVER_E6) || ir_flags(*f, y) == flags);
  }
  module_free(module);
  pool_free(&pool);
  return states;
}

static void no_operation_has_an_unstated_rule(void **state) {
  (void)state;
  Pool pool = {0};
  Module *module = module_new(&pool);
  for (unsigned form = 0; form < 2 * 16 * (OP_XOR - OP_ADD + 1); form++) {
    Opcode ext = form % 2 ? OP_SEXT : OP_ZEXT, op = OP_ADD + form / 32;
    unsigned flags = form / 2 % 16;
    if (flags & ~opcode_table[op].allowed_flags)
      continue;
    Function *f = function_new(module, "f", type_int(32));
    Value block = ir_add_block(f), operands[] = {ir_add_argument(f, type_int(16), 0), ir_int(f, type_int(16), 3)};
    Value y = ir_append(f, block, (Operation){.op = (uint16_t)op, .type = type_int(16), .flags = (uint16_t)flags},
                        operands, 2),
          z = ir_append(f, block, operation_of(ext, type_int(32)), &y, 1);
    ir_append(f, block, operation_of(OP_AND, type_int(32)), (Value[]){z, ir_int(f, type_int(32), CONSTANT)}, 2);
    Engine e = engine_for(f, COVER_E1);
    CoveragePoint rule = ext_rule_for(&e, z);
    assert_true(rule == COVER_NONE || file_states(rule, ext, op, flags));
    function_free(f);
  }
  module_free(module);
  pool_free(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_rule_gives_its_target),
                                     cmocka_unit_test(no_operation_has_an_unstated_rule)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
