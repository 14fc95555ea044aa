// The random transactions change every field that an action saves, so that no line of the undo can go unnoticed.
#include "fuzz/generate/genome.h"
#include "fuzz/subject/exercise.h"

#include "tests/unit/unit.h"

enum { FUNCTIONS = 50 };
typedef enum {
  SUCCESSOR,
  POSITION,
  TYPE,
  FLAGS,
  ORIGIN_KIND,
  ORIGIN_BITS,
  OPCODE,
  EXTENSION,
  WIDTH,
  OPERAND,
  FIELD_COUNT
} Field;

typedef struct {
  const Function *f;
  bool changed[FIELD_COUNT];
} Seen;

static bool note_action(void *state, const TxnEvent *event) {
  Seen *seen = state;
  if (event->kind != EVENT_ACTION)
    return true;
  const Action *action = event->action;
  const Node *now = ir_node(seen->f, action->subject);
  bool *changed = seen->changed;
  switch (action->kind) {
  case ACTION_SET_OPERAND:
  case ACTION_HIDE_OPERANDS:
  case ACTION_BUILD: changed[OPERAND] = true; break;
  case ACTION_REPLACE_USES: changed[SUCCESSOR] |= action->old.successor != now->successor; break;
  case ACTION_CHANGE_TYPE: changed[TYPE] |= !type_equal(action->old.type, now->operation.type); break;
  case ACTION_CHANGE_OPCODE:
    changed[OPCODE] |= action->old.opcode.op != now->operation.op;
    changed[EXTENSION] |= action->old.opcode.variant != now->operation.variant;
    changed[WIDTH] |= action->old.opcode.width != now->operation.immediate;
    break;
  case ACTION_REMOVE:
  case ACTION_MOVE: changed[POSITION] |= action->old.position != now->previous; break;
  case ACTION_SET_FLAGS: changed[FLAGS] |= action->old.flags != now->operation.flags; break;
  case ACTION_RECORD_ORIGIN:
    changed[ORIGIN_KIND] |= action->old.origin.kind != now->origin.kind;
    changed[ORIGIN_BITS] |= action->old.origin.bits != now->origin.bits;
    break;
  }
  return true;
}

static void every_saved_field_changes(void **state) {
  (void)state;
  Pool pool = {0};
  Module *module = generated_module(&pool, target_named("x86_64"));
  Random random = {1};
  Seen seen = {0};
  for (unsigned i = 0; i < FUNCTIONS; i++) {
    Genome genome;
    genome_invent(&genome, &random);
    Function *f = genome_decode(&genome, module, "f", (Dialect){0});
    seen.f = f;
    exercise_transaction(f, (Observer){note_action, &seen}, PLANT_NONE);
    function_free(f);
  }
  for (Field field = 0; field < FIELD_COUNT; field++)
    assert_true(seen.changed[field]);
  module_free(module);
  pool_free(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_saved_field_changes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
