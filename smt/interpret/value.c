// Values. One that may be undef carries its recipe, and each use draws it anew.
#include "smt/interpret/run.h"

enum { DEFINEDNESS_DRAWS = 3, MAX_RECIPE_DEPTH = 500 };

ConcreteValue concrete_new(Run *run, Type type, const Scalar *lanes, unsigned taint) {
  ConcreteValue concrete = {type, run->lanes.count, 0, taint | run->pending_taint};
  run->pending_taint = 0;
  for (unsigned i = 0; i < type_scalars(type); i++)
    vec_push(&run->lanes, lanes[i]);
  return concrete;
}

Bits run_choose(Run *run, unsigned bits) {
  Bits scripted = run->chosen_bits < 32 ? run->script >> run->chosen_bits & bits_mask(bits) : 0;
  run->chosen_bits = MIN(run->chosen_bits + bits, UINT16_MAX);
  if (!run->choices.state)
    return scripted;
  if (run->favourite_count && random_percent(&run->choices, 70))
    return run->favourites[random_below(&run->choices, run->favourite_count)] & bits_mask(bits);
  return random_boundary_bits(&run->choices, bits);
}

ConcreteValue concrete_choice(Run *run, Type type) {
  Scalar lanes[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(type); i++)
    lanes[i] = (Scalar){.bits = run_choose(run, type_scalar(run->context->pool, type, i).bits)};
  return concrete_new(run, type, lanes, TAINT_CHOICE);
}

static ConcreteValue with_recipe(Run *run, ConcreteValue concrete, Recipe recipe) {
  vec_push(&run->recipes, recipe);
  concrete.recipe = run->recipes.count;
  return concrete;
}

ConcreteValue concrete_undef(Run *run, Type type) {
  return with_recipe(run, concrete_choice(run, type), (Recipe){.kind = RECIPE_UNDEF});
}

static ConcreteValue remember_operands(Run *run, ConcreteValue result, Recipe recipe, const ConcreteValue *operands) {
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

ConcreteValue concrete_apply(Run *run, const Operation *operation, const ConcreteValue *operands, uint32_t count) {
  // An instruction picks its NaN once, however often its operands are drawn anew.
  ConcreteValue with_choice[4];
  if (opcode_table[operation->op].makes_nan &&
      (operands[0].recipe || operands[count / 2].recipe || operands[count - 1].recipe)) {
    memcpy(with_choice, operands, count * sizeof *operands);
    with_choice[count++] = concrete_choice(run, type_with_bits(operation->type, NAN_CHOICE_BITS));
    operands = with_choice;
  }
  return remember_operands(run, compute_operation(run, operation, operands, count),
                           (Recipe){.operation = *operation, .kind = RECIPE_OPERATION, .count = count}, operands);
}

static bool satisfies(Scalar lane, const Attributes *attributes) {
  bool in_range = !attributes->range_count;
  for (uint32_t i = 0; i < attributes->range_count; i++) {
    Bits low = attributes->ranges[i][0], high = attributes->ranges[i][1];
    in_range |= low <= high ? lane.bits >= low && lane.bits < high : lane.bits >= low || lane.bits < high;
  }
  return in_range && (lane.bits || !attributes->nonnull) && !(lane.bits & bits_mask(attributes->align_log2));
}

ConcreteValue concrete_restrict(Run *run, ConcreteValue concrete, const Attributes *attributes) {
  if (!attributes_restrict(attributes))
    return concrete;
  Scalar lanes[MAX_SCALARS];
  unsigned taint =
      concrete.taint |
      (concrete.type.kind == TYPE_FOREIGN ? run_note_approximation(run, "a type that is not modelled") : 0);
  if (attributes->traits & MAKES_POISON)
    taint |= run_note_approximation(run, "an attribute that makes poison, and is not modelled");
  for (unsigned i = 0; i < type_scalars(concrete.type); i++) {
    lanes[i] = concrete_scalar(run, concrete, i);
    lanes[i].poison |=
        !satisfies(lanes[i], attributes) ||
        run_forbids_class(run, type_scalar(run->context->pool, concrete.type, i), lanes[i].bits, attributes->nofpclass);
    const Local *local = concrete.type.kind == TYPE_PTR ? context_local(run->context, lanes[i].object) : NULL;
    if (attributes->align_log2 && concrete.type.kind == TYPE_PTR && run_is_function(run, lanes[i].object))
      taint |= run_note_approximation(run, "the address of a function");
    if (local && local->align_log2 < attributes->align_log2)
      taint |= run_note_approximation(run, "the address of an alloca");
  }
  return remember_operands(run, concrete_new(run, concrete.type, lanes, taint),
                           (Recipe){.attributes = attributes, .kind = RECIPE_RESTRICTION, .count = 1}, &concrete);
}

static Byte byte_of(const Run *run, Byte byte, ConcreteValue drawn) {
  Scalar piece = concrete_bits(run, drawn, 8 * byte.piece, 8);
  byte.bits = (uint8_t)piece.bits;
  byte.poison = piece.poison;
  return byte;
}

Byte byte_draw(Run *run, Byte byte) {
  return byte.undef.recipe ? byte_of(run, byte, concrete_draw(run, byte.undef)) : byte;
}

static uint32_t object_in_bytes(const Run *run, Type type, const Byte *bytes, Bits address) {
  for (unsigned i = 0; i < type.bits / 8U; i++)
    if (bytes[i].pointee == OBJECT_INTEGER || bytes[i].pointee != bytes[0].pointee)
      return pointer_from_address(run, type, address).object;
  return bytes[0].pointee;
}

// The bytes come least significant first.
static ConcreteValue assemble(Run *run, Type type, const Byte *bytes) {
  unsigned size = type_store_size(type), lanes = type_lanes(type), taint = 0;
  ConcreteValue row = {type_vector(type_int(8), size), 0, 0, 0}, drawn = {0};
  Scalar *pieces = NEW(Scalar, size), scalars[MAX_LANES];
  for (unsigned i = 0; i < size; i++) {
    Byte byte = bytes[i];
    if (byte.undef.recipe && byte.undef.recipe != drawn.recipe)
      drawn = concrete_draw(run, byte.undef);
    if (byte.undef.recipe)
      byte = byte_of(run, byte, drawn);
    pieces[run->context->big_endian ? size - 1 - i : i] = (Scalar){.bits = byte.bits, .poison = byte.poison};
    taint |= byte.taint;
  }
  row = concrete_new(run, row.type, pieces, 0);
  free(pieces);
  for (unsigned i = 0; i < lanes; i++) {
    unsigned low = type.bits * (run->context->big_endian ? lanes - 1 - i : i);
    scalars[i] = concrete_bits(run, row, low, type.bits);
    if (type.kind == TYPE_PTR)
      scalars[i].object = object_in_bytes(run, type, bytes + low / 8, scalars[i].bits);
  }
  return concrete_new(run, type, scalars, taint);
}

ConcreteValue concrete_from_bytes(Run *run, Type type, const Byte *bytes) {
  ConcreteValue result = assemble(run, type, bytes);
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

static ConcreteValue follow_recipe(Run *run, Type type, const Recipe *recipe) {
  if (recipe->kind == RECIPE_UNDEF)
    return concrete_choice(run, type);
  if (recipe->kind == RECIPE_BYTES)
    return assemble(run, type, run->recipe_bytes.items + recipe->first);
  ConcreteValue *operands = NEW(ConcreteValue, recipe->count);
  for (uint32_t i = 0; i < recipe->count; i++) {
    operands[i] = concrete_draw(run, run->operands.items[recipe->first + i]);
    operands[i].recipe = 0;
  }
  ConcreteValue result = recipe->kind == RECIPE_OPERATION
                             ? compute_operation(run, &recipe->operation, operands, recipe->count)
                             : concrete_restrict(run, operands[0], recipe->attributes);
  free(operands);
  return result;
}

ConcreteValue concrete_draw(Run *run, ConcreteValue concrete) {
  if (!concrete.recipe)
    return concrete;
  if (!run->steps_left || run->recipe_depth > MAX_RECIPE_DEPTH) {
    run_end(run, RUN_UNFINISHED, "too many uses of undef");
    return concrete;
  }
  run->steps_left--;
  run->recipe_depth++;
  const Recipe recipe = run->recipes.items[concrete.recipe - 1];
  ConcreteValue drawn = follow_recipe(run, concrete.type, &recipe);
  run->recipe_depth--;
  drawn.recipe = concrete.recipe;
  return drawn;
}

ConcreteValue concrete_require_defined(Run *run, ConcreteValue concrete, const char *problem) {
  run->taint |= concrete.taint;
  for (unsigned draw = 0; draw < (concrete.recipe ? DEFINEDNESS_DRAWS : 1); draw++) {
    ConcreteValue other = draw ? concrete_draw(run, concrete) : concrete;
    for (unsigned i = 0; i < type_scalars(concrete.type); i++)
      if (concrete_scalar(run, other, i).poison ||
          concrete_scalar(run, other, i).bits != concrete_scalar(run, concrete, i).bits)
        run_end(run, RUN_UNDEFINED, problem);
  }
  concrete.recipe = 0;
  return concrete;
}
