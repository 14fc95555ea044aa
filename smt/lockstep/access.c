// Loads, and the stores that the target makes later than the source. Each access of the target must be one that the
// source makes too, before it or soon after, which shows that it is defined and what it yields.
#include "smt/lockstep/simulation.h"

#include "smt/model/attributes.h"
#include "smt/model/tags.h"

enum { MAX_SOLVED_CELLS = 6 };

// From the cheapest way to show that two addresses are the same.
typedef enum { BY_FORM, BY_REWRITING, BY_FACTS, BY_SOLVING } Matching;

static Matching last_matching(const Simulation *s) { return s->effort == EFFORT_REWRITE ? BY_FACTS : BY_SOLVING; }

static bool same_address(Simulation *s, const Path *path, Expr source, Expr target, Matching how) {
  if (how == BY_FORM || source == target)
    return source == target;
  if (how == BY_REWRITING)
    return expr_node(s->exprs, source)->leaves == expr_node(s->exprs, target)->leaves &&
           refiner_prove(s->refiner, (Goal){GOAL_ADDRESS, source, target, NULL, 0}, EFFORT_REWRITE);
  return path_proves(s, path, GOAL_ADDRESS, source, target, how == BY_SOLVING ? s->effort : EFFORT_REWRITE);
}

// Metadata that is not modelled may make one load poison, and not another of the same bytes.
static bool has_only_tags(const Function *f, Value access) {
  const char *list = ir_text(f, ir_attributes(f, access)->unmodelled), *word;
  while (words_next(&list, &word))
    if (!(attribute_traits(word) & TAGS_ACCESS))
      return false;
  return !ir_attributes(f, access)->abi;
}

// All of a scalar, or one lane of a vector that the source accesses lane by lane.
typedef struct {
  Value access; // the target's
  Expr address;
  Type type;
  unsigned align_log2, lane;
} Piece;

// Whether the target's access is undefined only where this one of the source is, if it is to the same bytes and
// is aligned.
static bool excuses(const Simulation *s, Value theirs, const Piece *own) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  if (ir_op(source, theirs) != ir_op(target, own->access) || !type_equal(ir_accessed_type(source, theirs), own->type))
    return false;
  // Such a store may not even be made twice.
  if (ir_op(source, theirs) == OP_STORE && excludes_own_scope(source, theirs))
    return false;
  return same_event(s->context, theirs, own->access) ||
         (own->type.kind < TYPE_AGGREGATE && has_only_tags(source, theirs) && has_only_tags(target, own->access) &&
          !excludes_own_scope(source, theirs) && tags_imply(source, theirs, target, own->access));
}

static bool aligns(Simulation *s, const Path *path, Value theirs, Expr address, const Piece *own) {
  return ir_operation(side_function(s, SOURCE), theirs)->align_log2 >= own->align_log2 ||
         is_aligned(s, path, own->access, address, own->align_log2);
}

static Piece whole_access(Simulation *s, const Path *path, Value v) {
  const Function *f = side_function(s, TARGET);
  return (Piece){v, path_value(s, path, TARGET, ir_use(f, ir_address_slot(f, v))->value), ir_accessed_type(f, v),
                 ir_operation(f, v)->align_log2, 0};
}

// The first lane answers for the alignment of all.
static Piece lane_of(Simulation *s, Piece whole, unsigned lane) {
  Type element = type_element(whole.type), index = type_int(s->context->pointer_bits);
  Expr offset = expr_int(s->exprs, index, (Bits)lane * type_store_size(element));
  return (Piece){whole.access, lane ? address_step(s->exprs, whole.address, 1, offset, 0) : whole.address, element,
                 lane ? 0 : whole.align_log2, lane};
}

// A pointer that is made from an integer may reach another object at each lane.
static bool has_lanes(const Simulation *s, const Piece *whole) {
  return whole->type.lanes && !ir_has_opcode(side_function(s, SOURCE), OP_INTTOPTR) && whole->type.bits % 8 == 0 &&
         type_is_default_pointer(expr_type(s->exprs, whole->address));
}

static bool source_loads_type(const Simulation *s, Type type) {
  const Function *f = side_function(s, SOURCE);
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_is_placed(f, v) && ir_op(f, v) == OP_LOAD && type_equal(ir_accessed_type(f, v), type))
      return true;
  return false;
}

// The source now makes a load that the target has made.
static Cell *repay(Simulation *s, Path *path, Value load, Expr address) {
  for (Matching how = BY_FORM; how <= last_matching(s); how++) {
    unsigned solved = 0;
    VEC_EACH (cell, &path->cells) {
      Piece owed = {cell->owed, cell->address, cell->type, cell->owed_align_log2, 0};
      if (!cell->owed || !excuses(s, load, &owed) || !has_only_tags(side_function(s, SOURCE), load) ||
          !cell_holds_value(s, cell, load) || (how == BY_SOLVING && solved++ >= MAX_SOLVED_CELLS) ||
          !same_address(s, path, address, cell->address, how) || !aligns(s, path, load, address, &owed))
        continue;
      cell->owed = 0;
      return cell;
    }
  }
  return NULL;
}

static bool may_reuse(Simulation *s, const Cell *cell, Value load) {
  const Function *f = side_function(s, SOURCE);
  if (cell->is_peculiar || !has_only_tags(f, load))
    return cell->witness && ir_attributes(f, cell->witness)->unmodelled == ir_attributes(f, load)->unmodelled;
  return true;
}

static Cell *find_known(Simulation *s, Path *path, Value load, const Cell *wanted) {
  for (uint32_t i = path->cells.count; i--;) {
    Cell *cell = &path->cells.items[i];
    if (!cell->owed && cell_is_at(s, cell, wanted->address, wanted->type) && may_reuse(s, cell, load) &&
        cell_holds_value(s, cell, load))
      return cell;
  }
  return NULL;
}

Expr source_load(Simulation *s, Path *path, Value v) {
  const Function *f = side_function(s, SOURCE);
  Cell made = {.key = key_pair(SOURCE, v),
               .address = path_operand(s, path, SOURCE, v, 0),
               .type = ir_accessed_type(f, v),
               .witness = v,
               .accessible = true,
               .vouches = true,
               .is_peculiar = !has_only_tags(f, v)};
  require_defined(s, path, SOURCE, made.address);
  Cell *known = repay(s, path, v, made.address);
  made.taken = known != NULL;
  known = known ? known : find_known(s, path, v, &made);
  made.value =
      known ? known->value : expr_leaf(s->exprs, made.type, s->context->leaks_undef, ir_operation(f, v)->attributes);
  if (known)
    known->clobbers = 0;
  // An earlier load may excuse one of the target that this one does not.
  if (known && (!known->accessible || ir_operation(f, known->witness)->attributes == ir_operation(f, v)->attributes) &&
      !known->stores &&
      (!known->accessible || ir_operation(f, known->witness)->align_log2 == ir_operation(f, v)->align_log2)) {
    made.key = known->key;
    vec_remove(&path->cells, (uint32_t)(known - path->cells.items));
  }
  add_cell(path, made);
  return finish_load(s, path, SOURCE, v, made.value, v);
}

// Whether the target's memory is as good as the source's there. `witness` is an access of the source to it, or 0.
static bool is_clean(Simulation *s, const Path *path, Expr address, Type type, Value witness) {
  VEC_EACH (cell, &path->cells)
    if (cell->dirty && !cell_misses(s, cell, address, type) && !set_is_apart(s, cell->stores, witness, MAY_ACCESS))
      return false;
  return true;
}

// Those that no load of the target has taken are tried first, in the source's order.
static Cell *find_loaded(Simulation *s, Path *path, const Piece *piece) {
  for (Matching how = BY_FORM; how <= last_matching(s); how++) {
    unsigned solved = 0;
    for (uint32_t i = 0, count = path->cells.count; i < 2 * count && s->steps_left > 0; i++) {
      Cell *cell = &path->cells.items[i < count ? i : 2 * count - 1 - i];
      if (cell->taken != (i >= count) || !cell->accessible || (how == BY_FORM && cell->address != piece->address) ||
          (how != BY_FORM && cell_misses(s, cell, piece->address, piece->type)) || !excuses(s, cell->witness, piece) ||
          (i < count && (cell->clobbers || !cell->value)) || (how >= BY_FACTS && solved++ >= MAX_SOLVED_CELLS))
        continue;
      if (same_address(s, path, cell->address, piece->address, how) &&
          aligns(s, path, cell->witness, cell->address, piece) &&
          is_clean(s, path, cell->address, cell->type, cell->witness))
        return cell;
    }
  }
  return NULL;
}

static Expr unknown_contents(Simulation *s, Type type) { return expr_leaf(s->exprs, type, s->context->leaks_undef, 0); }

static Expr load_known(Simulation *s, Path *path, const Piece *piece, Value *partner) {
  Cell *cell = find_loaded(s, path, piece);
  if (!cell || (!cell->vouches && (ir_attributes(side_function(s, TARGET), piece->access)->traits & BY_STATE)))
    return 0;
  *partner = cell->vouches ? cell->witness : 0;
  cell->taken = true;
  if (cell->value && !cell->clobbers)
    return cell->value;
  // What the source was promised of the bytes that it found says nothing of those that are there now.
  *partner = 0;
  cell->vouches = false;
  if (!s->may_owe || cell->is_peculiar)
    return 0;
  cell->clobbers = 0;
  return cell->value = unknown_contents(s, cell->type);
}

// The target loads first. The value is that which the source's memory has now.
static Expr load_early(Simulation *s, Path *path, const Piece *piece, bool is_safe) {
  if (!has_only_tags(side_function(s, TARGET), piece->access) || !is_clean(s, path, piece->address, piece->type, 0))
    return 0;
  Cell made = {.key = key_pair(TARGET + piece->lane, piece->access),
               .address = piece->address,
               .type = piece->type,
               .owed = is_safe ? 0 : piece->access,
               .owed_align_log2 = (uint8_t)piece->align_log2,
               .taken = true};
  VEC_EACH (cell, &path->cells)
    if (!cell->clobbers && !cell->is_peculiar && cell->value && !cell->owed &&
        cell_is_at(s, cell, made.address, made.type))
      made.value = cell->value;
  made.value = made.value ? made.value : unknown_contents(s, made.type);
  s->used_cells = true;
  add_cell(path, made);
  return made.value;
}

static Expr load_by_lanes(Simulation *s, Path *path, Piece whole) {
  Expr vector = expr_make(s->exprs, ROLE_VALUE, operation_of(OP_POISON, whole.type), NULL, 0);
  for (unsigned lane = 0; vector && lane < whole.type.lanes; lane++) {
    Piece piece = lane_of(s, whole, lane);
    Expr scalar = load_known(s, path, &piece, &(Value){0});
    scalar = scalar ? scalar : load_early(s, path, &piece, false);
    Expr operands[] = {vector, scalar, expr_int(s->exprs, type_int(32), lane)};
    vector = scalar ? expr_make(s->exprs, ROLE_VALUE, operation_of(OP_INSERTELEMENT, whole.type), operands, 3) : 0;
  }
  return vector;
}

// A number may be loaded at once where the source loads it in parts.
static Expr load_by_parts(Simulation *s, Path *path, Piece whole) {
  Type wide = whole.type;
  VEC_EACH (cell, &path->cells) {
    if (!type_is_scalar_int(wide) || !type_is_scalar_int(cell->type) || !cell->accessible || cell->type.bits % 8 ||
        cell->type.bits >= wide.bits || wide.bits % cell->type.bits || !cell_is_at(s, cell, whole.address, cell->type))
      continue;
    whole.type = type_vector(cell->type, wide.bits / cell->type.bits);
    Expr parts = has_lanes(s, &whole) ? load_by_lanes(s, path, whole) : 0;
    return parts ? expr_cast(s->exprs, OP_BITCAST, parts, wide) : 0;
  }
  return 0;
}

Expr target_load(Simulation *s, Path *path, Value v) {
  Piece whole = whole_access(s, path, v);
  Value partner = 0;
  Expr loaded = load_known(s, path, &whole, &partner);
  if (!loaded && s->may_owe)
    loaded = load_by_parts(s, path, whole);
  if (!loaded && s->may_owe) {
    bool is_safe = may_speculate(s, v);
    loaded = !is_safe && has_lanes(s, &whole) && !source_loads_type(s, whole.type)
                 ? load_by_lanes(s, path, whole)
                 : load_early(s, path, &whole, is_safe);
  }
  return loaded ? finish_load(s, path, TARGET, v, loaded, partner) : 0;
}

static Cell *find_stored(Simulation *s, Path *path, const Piece *piece, bool only_dirty) {
  for (Matching how = BY_FORM; how <= last_matching(s); how++) {
    VEC_EACH (cell, &path->cells) {
      IdList stores = set_members(s, cell->stores);
      bool fits = cell->written && cell->value && !cell->clobbers && (cell->dirty || !only_dirty) &&
                  (how == BY_FORM || !cell_misses(s, cell, piece->address, piece->type));
      VEC_EACH (store, &stores)
        fits = fits && excuses(s, *store, piece);
      fits = fits && same_address(s, path, cell->address, piece->address, how);
      VEC_EACH (store, &stores)
        fits = fits && aligns(s, path, *store, cell->address, piece);
      if (fits)
        return cell;
    }
  }
  return NULL;
}

// The target writes what the source's memory holds there, so the two can only come closer.
bool settle_store(Simulation *s, Path *path, bool only_dirty) {
  Piece whole = whole_access(s, path, path->at[TARGET]);
  Expr stored = path_operand(s, path, TARGET, whole.access, 0);
  Cell *cells[MAX_LANES] = {find_stored(s, path, &whole, only_dirty)};
  unsigned count = cells[0] || !has_lanes(s, &whole) ? 1 : whole.type.lanes;
  bool is_split = !cells[0] && has_lanes(s, &whole);
  for (unsigned lane = 0; is_split && lane < count; lane++) {
    Piece piece = lane_of(s, whole, lane);
    if (!(cells[lane] = find_stored(s, path, &piece, only_dirty)))
      return false;
  }
  for (unsigned lane = 0; lane < count; lane++) {
    Expr operands[] = {stored, expr_int(s->exprs, type_int(32), lane)};
    Expr own = is_split ? expr_make(s->exprs, ROLE_VALUE, operation_of(OP_EXTRACTELEMENT, type_element(whole.type)),
                                    operands, 2)
                        : stored;
    if (!cells[lane] || !stores_refinement(s, path, (Expr[]){cells[lane]->value, own}))
      return false;
  }
  for (unsigned i = 0; i < count; i++)
    cells[i]->dirty = false;
  path->stretch.mismatch = 0;
  return true;
}
