#include "fuzz/subject/exercise.h"

#include "engine/support/random.h"

enum { ROUNDS = 4, STEPS_IN_ROUND = 24, MAX_POINTS = 6, ACTION_KINDS = 10 };

// Picks by place in the function, not by id, so that the same text gets the same actions.
static Value pick_instruction(const Function *f, Random *random) {
  Value picked = 0;
  uint32_t seen = 0;
  Value block = f->blocks.items[random_below(random, f->blocks.count)];
  IR_EACH_INSTRUCTION (v, f, block)
    if (!random_below(random, ++seen))
      picked = v;
  return picked;
}

// Draws from a copy of the generator, so that the other actions of a stored finding stay what they were.
static void change_extension(Txn *txn, Value load, Random random) {
  static const Opcode extensions[] = {OP_NONE, OP_ZEXT, OP_SEXT, OP_ANYEXT};
  Opcode extension = extensions[random_below(&random, COUNT_OF(extensions))];
  txn_change_opcode(txn, load, OP_LOAD, extension, extension ? 1 + random_below(&random, MAX_BITS) : 0);
}

static void act(Txn *txn, Random *random) {
  Function *f = txn->function;
  Value v = pick_instruction(f, random), other = pick_instruction(f, random);
  bool may_leave = !operation_is_terminator(ir_operation(f, v));
  switch (random_below(random, ACTION_KINDS)) {
  case 0:
    if (ir_operand_count(f, v))
      txn_set_operand(txn, ir_slot(f, v, random_below(random, ir_operand_count(f, v))), other);
    break;
  case 1: txn_hide_operands(txn, v); break;
  case 2:
    if (v != other)
      txn_replace_uses(txn, v, other);
    break;
  case 3: txn_change_type(txn, v, type_int(1 + random_below(random, MAX_BITS))); break;
  case 4:
    if (opcode_table[ir_op(f, v)].form == FORM_BINARY)
      txn_change_opcode(txn, v, OP_ADD + random_below(random, OP_XOR - OP_ADD), OP_NONE, 0);
    else if (ir_op(f, v) == OP_LOAD)
      change_extension(txn, v, *random);
    break;
  case 5:
    txn_build_cast(txn, OP_TRUNC + random_below(random, 3), other, 1 + random_below(random, MAX_BITS), v, "built");
    break;
  case 6:
    if (may_leave && v != other)
      txn_remove(txn, v, other);
    break;
  case 7:
    if (may_leave)
      txn_move_after(txn, v, ir_previous(f, other));
    break;
  case 8: txn_set_flags(txn, v, (unsigned)random_next(random) & opcode_table[ir_op(f, v)].allowed_flags); break;
  default:
    txn_record_origin(txn, v, (Origin){(uint8_t)random_below(random, 4), (uint8_t)random_below(random, MAX_BITS)});
  }
}

void exercise_transaction(Function *f, Observer observer, Plant plant) {
  Txn txn = {.function = f, .observer = observer, .plant = plant, .rule = COVER_NONE};
  Random random = {function_size(f)};
  for (unsigned round = 0; round < ROUNDS && !txn.stopped; round++) {
    RestorationPoint points[MAX_POINTS] = {txn_point(&txn)};
    unsigned depth = 1;
    for (unsigned step = 0; step < STEPS_IN_ROUND && !txn.stopped; step++) {
      unsigned choice = random_below(&random, 8);
      if (choice == 0 && depth < MAX_POINTS) {
        points[depth++] = txn_point(&txn);
      } else if (choice == 1) {
        depth = 1 + random_below(&random, depth);
        txn_rollback(&txn, points[depth - 1], COVER_NONE);
      } else {
        act(&txn, &random);
      }
    }
    txn_rollback(&txn, points[0], COVER_NONE);
  }
  txn_free(&txn);
}
