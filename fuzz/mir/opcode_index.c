// The rows of the tables, as opcodes that can be looked up by name.
#include "fuzz/mir/target.h"

typedef struct {
  MirOpcodes opcodes;
  Pool names; // each has the place of its opcode
} Index;

static void add_opcode(Index *index, MirOpcode opcode) {
  REQUIRE(pool_string(&index->names, opcode.name) == index->opcodes.count + 1);
  vec_push(&index->opcodes, opcode);
}

static void add_row(Index *index, const MirTable *table, const MirRow *row) {
  if (!row->forms)
    add_opcode(index, (MirOpcode){copy_string(row->name), row->signature, row, table, table->bits, 0});
  for (const MirForm *form = row->forms; form && form->suffix; form++)
    for (unsigned bits = 8; bits <= WORD_BITS; bits *= 2)
      if (form->widths & bits)
        add_opcode(index, (MirOpcode){format_string("%s%u%s", row->name, bits, form->suffix), form->signature, row,
                                      table, bits, form->source_bits});
}

static const Index *index_of(const MirTarget *target, MirStage stage) {
  static Index indices[COUNT_OF(mir_targets)][MIR_STAGE_COUNT];
  Index *index = &indices[target - mir_targets][stage];
  const MirTable *const *tables = target->tables[stage];
  for (size_t t = index->opcodes.count ? SIZE_MAX : 0; t < COUNT_OF(target->tables[stage]) && tables[t]; t++)
    for (size_t i = 0; i < tables[t]->count; i++)
      add_row(index, tables[t], &tables[t]->rows[i]);
  return index;
}

const MirOpcodes *mir_opcodes(const MirTarget *target, MirStage stage) { return &index_of(target, stage)->opcodes; }

const MirOpcode *mir_opcode_named(const MirTarget *target, MirStage stage, const char *name) {
  const Index *index = index_of(target, stage);
  Text place = pool_find(&index->names, name, strlen(name));
  return place ? &index->opcodes.items[place - 1] : NULL;
}
