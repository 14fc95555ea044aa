// Induction variables in closed form: each is its start plus its step times one count of trips, which both sides share.
// Every relation between them then needs no invariant of its own. A form is only a guess until it is proved to stand
// for the value that arrives, and that is done at every arrival.
#include "smt/lockstep/induction.h"

enum { MAX_EVALUATED_DEPTH = 12, MAX_STRIDE = 64 };

typedef enum { CLOSED_PLAIN, CLOSED_SIGNED, CLOSED_UNSIGNED, CLOSED_WIDE, CLOSED_FORM_COUNT } ClosedForm;

// A ghost is named by its loop, and then by the phi whose start it is, or by 0 for the count.
uint32_t trip_name(const Trip *trip) { return trip->headers[trip->owner] << 1 | trip->owner; }
static uint64_t ghost_key(const Trip *trip, Side side, Value phi) {
  return key_pair(trip_name(trip), phi ? phi << 1 | side : 0);
}

bool ghost_is_needed(const Simulation *s, const Path *path, uint64_t key) {
  Side owner = key >> 32 & 1;
  return loop_contains(&s->loops[owner], (Value)(key >> 33), path_block(s, path, owner));
}

static Expr apply(Exprs *x, Opcode op, unsigned flags, Type type, Expr a, Expr b) {
  return expr_make(x, ROLE_VALUE, (Operation){.op = (uint16_t)op, .type = type, .flags = (uint16_t)flags},
                   (Expr[]){a, b}, b ? 2 : 1);
}

static Expr resized(Exprs *x, Expr e, unsigned bits, Opcode extension) {
  unsigned own = expr_type(x, e).bits;
  return own == bits ? e : expr_cast(x, own > bits ? OP_TRUNC : extension, e, type_int(bits));
}

static Expr moved(Exprs *x, Expr start, Expr distance, unsigned flags) {
  Type type = expr_type(x, start);
  return type.kind == TYPE_PTR ? address_step(x, start, 1, distance, flags)
                               : apply(x, OP_ADD, flags, type, start, distance);
}

static Expr distance_covered(Exprs *x, Expr step, Expr count, unsigned flags) {
  Type type = expr_type(x, step);
  return apply(x, OP_MUL, flags, type, resized(x, count, type.bits, OP_ZEXT), step);
}

// With a flag, it is poison once it has left its range. It is worked out in more bits to tell.
static Expr closed_form(const Trip *trip, const Induction *induction, ClosedForm form) {
  Exprs *x = trip->s->exprs;
  Type type = expr_type(x, induction->start);
  unsigned flag = form == CLOSED_UNSIGNED ? FLAG_NUW : FLAG_NSW, flags = induction->recurrence.flags;
  if (form == CLOSED_PLAIN)
    return moved(x, induction->start, distance_covered(x, induction->step, trip->count, 0), 0);
  if (type.kind == TYPE_PTR)
    return form == CLOSED_SIGNED && (flags & FLAGS_GEP)
               ? moved(x, induction->start, distance_covered(x, induction->step, trip->count, 0), flags & FLAGS_GEP)
               : 0;
  if (!(flags & flag) || (form == CLOSED_WIDE && type.bits != COUNT_BITS))
    return 0;
  unsigned bits = form == CLOSED_WIDE ? MAX_BITS : COUNT_BITS;
  if (type.bits >= bits)
    return moved(x, induction->start, distance_covered(x, induction->step, trip->count, 0), flag);
  Opcode extension = form == CLOSED_UNSIGNED ? OP_ZEXT : OP_SEXT;
  Expr distance = distance_covered(x, resized(x, induction->step, bits, extension), trip->count, 0);
  return apply(x, OP_TRUNC, flag, type, moved(x, resized(x, induction->start, bits, extension), distance, 0), 0);
}

static Expr induction_at(const Trip *trip, const Induction *induction, Moment moment) {
  Exprs *x = trip->s->exprs;
  if (moment == AT_START)
    return induction->start;
  Expr now = closed_form(trip, induction, CLOSED_PLAIN);
  Type type = expr_type(x, induction->own_step);
  return moment == AT_PRESENT ? now
                              : moved(x, now, expr_binary(x, OP_SUB, expr_int(x, type, 0), induction->own_step), 0);
}

static Expr known_value(const Trip *trip, Side side, Value v) {
  return ir_is_placed(side_function(trip->s, side), v) ? map_get(&trip->path->values, key_pair(side, v))
                                                       : path_value(trip->s, trip->path, side, v);
}

static Expr evaluate(const Trip *trip, Side side, Value v, Moment moment, bool with_flags, unsigned depth) {
  const Function *f = side_function(trip->s, side);
  if (!loop_defines(&trip->s->loops[side], trip->headers[side], v))
    return known_value(trip, side, v);
  VEC_EACH (induction, &trip->inductions[side])
    if (induction->recurrence.phi == v)
      return induction_at(trip, induction, moment);
  Operation operation = expr_operation(f, v);
  Expr operands[4];
  uint32_t count = ir_operand_count(f, v);
  if (depth > MAX_EVALUATED_DEPTH || count > COUNT_OF(operands) ||
      (!ir_is_pure(f, v) && !opcode_is_division(operation.op)))
    return 0;
  for (uint32_t i = 0; i < count; i++)
    if (!(operands[i] = evaluate(trip, side, ir_operand(f, v, i), moment, with_flags, depth + 1)))
      return 0;
  operation.flags &= with_flags ? UINT16_MAX : (uint16_t)~FLAGS_POISON;
  return expr_make(trip->s->exprs, ROLE_VALUE, operation, operands, count);
}

Expr value_at(const Trip *trip, Side side, Value v, Moment moment, bool with_flags) {
  return evaluate(trip, side, v, moment, with_flags, 0);
}

static Expr step_of(const Trip *trip, Side side, const Recurrence *r, unsigned laps) {
  Exprs *x = trip->s->exprs;
  Type type = type_int(ir_bits(side_function(trip->s, side), r->phi));
  Expr step = r->constant || !r->term_count ? expr_int(x, type, r->constant * laps & bits_mask(type.bits)) : 0;
  for (unsigned i = 0; i < r->term_count; i++) {
    Expr term = value_at(trip, side, r->terms[i].value, AT_PRESENT, true);
    Bits factor = r->terms[i].factor * laps & bits_mask(type.bits);
    if (!term)
      return 0;
    term = resized(x, term, type.bits, OP_SEXT);
    term = factor == 1 ? term : expr_binary(x, OP_MUL, term, expr_int(x, type, factor));
    step = step ? expr_binary(x, OP_ADD, step, term) : term;
  }
  return step;
}

static void find_inductions(Trip *trip, Side side, unsigned laps) {
  Recurrences found = find_recurrences(&trip->s->loops[side], trip->headers[side]);
  VEC_EACH (r, &found) {
    uint64_t key = ghost_key(trip, side, r->phi);
    if (!trip->s->plan.closes_pointers && ir_type(side_function(trip->s, side), r->phi).kind == TYPE_PTR)
      continue;
    Induction induction = {.recurrence = *r,
                           .start = trip->has_come_back ? binding_of(&trip->path->ghosts, key)
                                                        : known_value(trip, side, r->phi),
                           .step = step_of(trip, side, r, laps),
                           .own_step = step_of(trip, side, r, 1)};
    if (!induction.start || !induction.step || !known_value(trip, side, r->phi))
      continue;
    if (!r->term_count)
      induction.slope = bits_signed(expr_node(trip->s->exprs, induction.step)->operation.immediate,
                                    expr_type(trip->s->exprs, induction.step).bits);
    bindings_put(&trip->path->ghosts, key, induction.start);
    vec_push(&trip->inductions[side], induction);
  }
  vec_free(&found);
}

// The source keeps as much of its poison as it can, and the target is shown to have as little.
static bool close_induction(Trip *trip, Side side, const Induction *induction) {
  static const ClosedForm orders[2][CLOSED_FORM_COUNT] = {{CLOSED_SIGNED, CLOSED_UNSIGNED, CLOSED_WIDE, CLOSED_PLAIN},
                                                          {CLOSED_PLAIN, CLOSED_SIGNED, CLOSED_UNSIGNED, CLOSED_WIDE}};
  Simulation *s = trip->s;
  Value phi = induction->recurrence.phi;
  uint64_t key = ghost_key(trip, side, phi);
  Expr own = known_value(trip, side, phi);
  for (uint32_t failed = map_get(&s->forms, key); failed < CLOSED_FORM_COUNT; map_put(&s->forms, key, ++failed)) {
    Expr form = closed_form(trip, induction, orders[side][failed]);
    if (form && (side == SOURCE ? source_may_take(s, trip->path, phi, form, s->effort)
                                : may_stand_for(s, trip->path, (Expr[]){form, own}, phi, s->effort))) {
      path_define(trip->path, side, phi, form);
      return true;
    }
    // The cut has been given this form, and would keep nothing of it beside another.
    s->restart |= form && find_cut(s, trip->path);
  }
  return false;
}

// In SSA form, a pure value is its operation on the present values of its operands, wherever it can be used.
static void recompute_header(Trip *trip) {
  const Function *f = side_function(trip->s, SOURCE);
  Value header = trip->headers[SOURCE];
  if (trip->path->stretch.passed[SOURCE] != header || path_block(trip->s, trip->path, SOURCE) == header)
    return;
  IR_EACH_INSTRUCTION (v, f, header)
    if (ir_is_pure(f, v))
      step_instruction(trip->s, trip->path, SOURCE, v);
}

// How many laps the source makes in one of the target's, if that has been unrolled. It is learned by seeing it.
static unsigned source_laps(Trip *trip) {
  Simulation *s = trip->s;
  unsigned laps = trip->path->laps, known = map_get(&s->strides, trip_name(trip));
  if (!known && trip->has_come_back && laps > 1 && laps <= MAX_STRIDE) {
    map_put(&s->strides, trip_name(trip), laps);
    s->restart = true;
  }
  return MAX(known, 1);
}

static bool begin_trip(Trip *trip) {
  Simulation *s = trip->s;
  Path *path = trip->path;
  trip->owner = path_is_at_head(s, path, TARGET) ? TARGET : SOURCE;
  Value header = path_block(s, path, trip->owner);
  if (!path_is_at_head(s, path, trip->owner) || loop_round(&s->loops[trip->owner], header) != header ||
      (trip->owner == SOURCE && path->stretch.target_moved))
    return false;
  trip->headers[SOURCE] = loop_round(&s->loops[SOURCE], path_block(s, path, SOURCE));
  trip->headers[trip->owner] = header;
  if (trip->owner == TARGET && path->last_loops[TARGET] != header &&
      path->last_loops[SOURCE] == trip->headers[SOURCE] && !path->stretch.came_back[TARGET] &&
      map_get(&s->counted, trip_name(trip)))
    path->earlier_copy = path->last_loops[TARGET];
  memcpy(path->last_loops, trip->headers, sizeof trip->headers);
  Expr before = binding_of(&path->ghosts, ghost_key(trip, SOURCE, 0));
  // The count may begin at any trip, as it does if the first has been peeled.
  trip->has_come_back = before && path->stretch.came_back[trip->owner] && find_cut(s, path);
  Type type = type_int(COUNT_BITS);
  trip->count = trip->has_come_back ? expr_binary(s->exprs, OP_ADD, before, expr_int(s->exprs, type, 1))
                                    : expr_int(s->exprs, type, 0);
  return true;
}

bool count_trip(Simulation *s, Path *path, IdList *settled) {
  Trip trip = {.s = s, .path = path};
  if (!loop_contains(&s->loops[SOURCE], path->last_loops[SOURCE], path_block(s, path, SOURCE)))
    path->earlier_copy = path->last_loops[SOURCE] = path->last_loops[TARGET] = 0;
  if (!begin_trip(&trip))
    return false;
  unsigned laps = map_get(&s->counted, trip_name(&trip)) ? source_laps(&trip) : 0;
  path->laps = 0;
  if (!laps || s->restart)
    return false;
  bindings_put(&path->ghosts, ghost_key(&trip, SOURCE, 0), trip.count);
  for (Side side = SOURCE; side <= TARGET; side++)
    if (trip.headers[side])
      find_inductions(&trip, side, side == SOURCE ? laps : 1);
  guess_invariants(&trip);
  for (Side side = SOURCE; side <= TARGET; side++) {
    VEC_EACH (induction, &trip.inductions[side])
      if (!s->restart && close_induction(&trip, side, induction) && side == TARGET)
        vec_push(settled, induction->recurrence.phi);
    vec_free(&trip.inductions[side]);
  }
  recompute_header(&trip);
  if (trip.owner == TARGET || !path->stretch.source_spun_freely)
    return false;
  // A count begins only once for each cut, so a run that stays in the loop cannot begin it again and again.
  return trip.has_come_back &&
         path_shows(s, path, expr_compare(s->exprs, CMP_NE, trip.count, expr_int(s->exprs, type_int(COUNT_BITS), 0)),
                    s->effort);
}
