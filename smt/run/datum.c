// Values. One that may be undef carries its recipe, and each use draws it anew.
#include "smt/run/run.h"

enum { DEFINEDNESS_DRAWS = 3, MAX_RECIPE_DEPTH = 500 };

Datum datum_new(Run *run, Type type, const Lane *lanes, unsigned taint) {
  Datum datum = {type, run->lanes.count, 0, taint};
  for (unsigned i = 0; i < type_cells(type); i++)
    vec_push(&run->lanes, lanes[i]);
  return datum;
}

static Bits choose(Run *run, unsigned bits) {
  Bits scripted = run->chosen_bits < 32 ? run->script >> run->chosen_bits & bits_mask(bits) : 0;
  run->chosen_bits = MIN(run->chosen_bits + bits, UINT16_MAX);
  if (!run->choices.state)
    return scripted;
  if (run->favourite_count && random_percent(&run->choices, 70))
    return run->favourites[random_below(&run->choices, run->favourite_count)] & bits_mask(bits);
  return random_boundary_bits(&run->choices, bits);
}

Datum datum_choice(Run *run, Type type) {
  Lane lanes[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(type); i++)
    lanes[i] = (Lane){.bits = choose(run, type_cell_bits(type, i))};
  return datum_new(run, type, lanes, TAINT_CHOICE);
}

static Datum with_recipe(Run *run, Datum datum, Recipe recipe) {
  vec_push(&run->recipes, recipe);
  datum.recipe = run->recipes.count;
  return datum;
}

Datum datum_undef(Run *run, Type type) {
  return with_recipe(run, datum_choice(run, type), (Recipe){.kind = RECIPE_UNDEF});
}

static Datum remember_operands(Run *run, Datum result, Recipe recipe, const Datum *operands) {
  bool varies = false;
  for (uint32_t i = 0; i < recipe.count; i++)
    varies |= operands[i].recipe != 0;
  if (!varies)
    return result;
  recipe.first = run->operands.count;
  for (uint32_t i = 0; i < recipe.count; i++)
    vec_push(&run->operands, operands[i]);
  return with_recipe(run, result, recipe);
}

Datum datum_apply(Run *run, const Operation *is, const Datum *operands, uint32_t count) {
  return remember_operands(run, compute_operation(run, is, operands, count),
                           (Recipe){.is = *is, .kind = RECIPE_OPERATION, .count = count}, operands);
}

static bool satisfies(Lane lane, const Attributes *attributes) {
  bool in_range = !attributes->range_count;
  for (uint32_t i = 0; i < attributes->range_count; i++) {
    Bits low = attributes->ranges[i][0], high = attributes->ranges[i][1];
    in_range |= low <= high ? lane.bits >= low && lane.bits < high : lane.bits >= low || lane.bits < high;
  }
  return in_range && (lane.bits || !attributes->nonnull) && !(lane.bits & bits_mask(attributes->align_log2));
}

Datum datum_restrict(Run *run, Datum datum, const Attributes *attributes) {
  if (!attributes_restrict(attributes))
    return datum;
  Lane lanes[MAX_CELLS];
  unsigned taint =
      datum.taint | (datum.type.kind == TYPE_FOREIGN ? run_note_guess(run, "a type that is not modelled") : 0);
  for (unsigned i = 0; i < type_cells(datum.type); i++) {
    lanes[i] = datum_lane(run, datum, i);
    lanes[i].poison |= !satisfies(lanes[i], attributes);
    const Local *local = datum.type.kind == TYPE_PTR ? world_local(run->world, lanes[i].object) : NULL;
    if (local && local->align_log2 < attributes->align_log2)
      taint |= run_note_guess(run, "the address of an alloca");
  }
  return remember_operands(run, datum_new(run, datum.type, lanes, taint),
                           (Recipe){.attributes = attributes, .kind = RECIPE_RESTRICTION, .count = 1}, &datum);
}

static Byte byte_of(const Run *run, Byte byte, Datum drawn) {
  Lane piece = datum_bits(run, drawn, 8 * byte.piece, 8);
  byte.bits = (uint8_t)piece.bits;
  byte.poison = piece.poison;
  return byte;
}

Byte byte_draw(Run *run, Byte byte) {
  return byte.undef.recipe ? byte_of(run, byte, datum_draw(run, byte.undef)) : byte;
}

// The bytes come least significant first.
static Datum assemble(Run *run, Type type, const Byte *bytes) {
  unsigned size = type_store_size(type), lanes = type_lanes(type), taint = 0;
  Datum row = {type_vector(type_int(8), size), 0, 0, 0}, drawn = {0};
  Lane *pieces = NEW(Lane, size), cells[MAX_LANES];
  bool intact = bytes[0].pointee != OBJECT_INTEGER;
  for (unsigned i = 0; i < size; i++) {
    Byte byte = bytes[i];
    if (byte.undef.recipe && byte.undef.recipe != drawn.recipe)
      drawn = datum_draw(run, byte.undef);
    if (byte.undef.recipe)
      byte = byte_of(run, byte, drawn);
    pieces[run->world->big_endian ? size - 1 - i : i] = (Lane){.bits = byte.bits, .poison = byte.poison};
    intact &= byte.pointee == bytes[0].pointee;
    taint |= byte.taint;
  }
  row = datum_new(run, row.type, pieces, 0);
  free(pieces);
  for (unsigned i = 0; i < lanes; i++) {
    cells[i] = datum_bits(run, row, type.bits * (run->world->big_endian ? lanes - 1 - i : i), type.bits);
    if (type.kind == TYPE_PTR)
      cells[i].object = intact ? bytes[0].pointee : pointer_from_address(run, cells[i].bits).object;
  }
  return datum_new(run, type, cells, taint);
}

Datum datum_from_bytes(Run *run, Type type, const Byte *bytes) {
  Datum result = assemble(run, type, bytes);
  Recipe recipe = {.kind = RECIPE_BYTES, .first = run->recipe_bytes.count, .count = type_store_size(type)};
  bool varies = false;
  for (unsigned i = 0; i < recipe.count; i++)
    varies |= bytes[i].undef.recipe != 0;
  if (!varies)
    return result;
  for (unsigned i = 0; i < recipe.count; i++)
    vec_push(&run->recipe_bytes, bytes[i]);
  return with_recipe(run, result, recipe);
}

static Datum follow_recipe(Run *run, Type type, const Recipe *recipe) {
  if (recipe->kind == RECIPE_UNDEF)
    return datum_choice(run, type);
  if (recipe->kind == RECIPE_BYTES)
    return assemble(run, type, run->recipe_bytes.items + recipe->first);
  Datum *operands = NEW(Datum, recipe->count);
  for (uint32_t i = 0; i < recipe->count; i++) {
    operands[i] = datum_draw(run, run->operands.items[recipe->first + i]);
    operands[i].recipe = 0;
  }
  Datum result = recipe->kind == RECIPE_OPERATION ? compute_operation(run, &recipe->is, operands, recipe->count)
                                                  : datum_restrict(run, operands[0], recipe->attributes);
  free(operands);
  return result;
}

Datum datum_draw(Run *run, Datum datum) {
  if (!datum.recipe)
    return datum;
  if (!run->steps_left || run->recipe_depth > MAX_RECIPE_DEPTH) {
    run_end(run, RUN_UNFINISHED, "too many uses of undef");
    return datum;
  }
  run->steps_left--;
  run->recipe_depth++;
  const Recipe recipe = run->recipes.items[datum.recipe - 1];
  Datum drawn = follow_recipe(run, datum.type, &recipe);
  run->recipe_depth--;
  drawn.recipe = datum.recipe;
  return drawn;
}

Datum datum_require_defined(Run *run, Datum datum, const char *problem) {
  run->taint |= datum.taint;
  for (unsigned draw = 0; draw < (datum.recipe ? DEFINEDNESS_DRAWS : 1); draw++) {
    Datum other = draw ? datum_draw(run, datum) : datum;
    for (unsigned i = 0; i < type_cells(datum.type); i++)
      if (datum_lane(run, other, i).poison || datum_lane(run, other, i).bits != datum_lane(run, datum, i).bits)
        run_end(run, RUN_UNDEFINED, problem);
  }
  datum.recipe = 0;
  return datum;
}
