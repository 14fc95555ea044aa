// A function's header and its control flow. Every branch must lead forwards in the text, so that order is also the
// order in which things happen.
#include "smt/widths/encoder.h"

typedef struct {
  IntType type;
  IntAttributes attributes;
  IntEvent event;
} Return;

static void bind(IntReader *r, const Token *name, IntValue value) {
  vec_push(&r->names, name);
  vec_push(&r->values, value);
}

static bool at_local(const IntReader *r) { return r->at < r->end && *r->at->start == '%'; }

static void read_arguments(IntReader *r, IdList *extensions) {
  IntValues *shared = &r->pair->arguments;
  uint32_t count = 0;
  int_expect(r, "(");
  for (; !r->pair->obstacle && !int_accept(r, ")"); count++) {
    if (count)
      int_expect(r, ",");
    IntType type = int_read_type(r);
    IntAttributes attributes = int_read_attributes(r);
    vec_push(extensions, attributes.extension);
    if (count == shared->count)
      vec_push(shared, int_unknown_value(r, type));
    int_require_same_type(r, shared->items[count].type, type);
    IntValue value = int_apply_attributes(r, attributes, shared->items[count]);
    if (at_local(r))
      bind(r, int_next(r), value);
  }
}

static bool names_block(const Token *use, const Token *label) {
  return label && tokens_equal(&(Token){.start = use->start + 1, .end = use->end}, label);
}

static void begin_block(IntReader *r) {
  bool is_entry = r->reached != 0;
  r->block = int_next(r);
  int_expect(r, ":");
  r->reached = int_truth(r->f, is_entry);
  VEC_EACH (edge, &r->edges) {
    if (!names_block(edge->to, r->block))
      continue;
    edge->has_arrived = true;
    r->reached = int_or(r->f, r->reached, edge->taken);
  }
}

static IntValue read_phi(IntReader *r) {
  IntType type = int_read_type(r);
  IntValue result = {0};
  do {
    int_expect(r, "[");
    IntValue incoming = int_read_value(r, type);
    int_expect(r, ",");
    IntTerm taken = 0;
    VEC_EACH (edge, &r->edges)
      if (r->at < r->end && names_block(edge->to, r->block) && names_block(r->at, edge->from))
        taken = taken ? int_or(r->f, taken, edge->taken) : edge->taken;
    if (!taken)
      int_give_up(r, NULL);
    int_next(r);
    int_expect(r, "]");
    result = taken && result.type.width ? int_pick(r, taken, &incoming, &result) : incoming;
  } while (int_accept(r, ","));
  return result;
}

static void add_edge(IntReader *r, IntTerm condition) {
  int_expect(r, "label");
  vec_push(&r->edges, (IntEdge){r->block, int_next(r), int_and(r->f, r->reached, condition), false});
}

static void read_branch(IntReader *r) {
  if (token_is(r->at, "label")) {
    add_edge(r, int_truth(r->f, true));
    return;
  }
  int_expect(r, "i1");
  IntLane condition = int_read_value(r, (IntType){INT_SCALAR, 1, int_numeral(r->f, 1)}).lanes[0];
  int_undefined_if(r, condition.poison);
  int_expect(r, ",");
  add_edge(r, int_is_set(r->f, condition.value));
  int_expect(r, ",");
  add_edge(r, int_not(r->f, int_is_set(r->f, condition.value)));
}

static void read_return(IntReader *r, Return *ret) {
  IntValues *returned = &ret->event.operands;
  int_require_same_type(r, int_read_type(r), ret->type);
  if (ret->type.kind == INT_VOID)
    return;
  IntValue value = int_apply_attributes(r, ret->attributes, int_read_value(r, ret->type));
  if (returned->count)
    returned->items[0] = int_pick(r, r->reached, &value, returned->items);
  else
    vec_push(returned, value);
}

static void read_block(IntReader *r, Return *ret) {
  if (!r->reached || token_is(r->at + 1, ":"))
    begin_block(r);
  while (r->reached && !r->pair->obstacle) {
    const Token *name = at_local(r) ? int_next(r) : NULL;
    if (name) {
      int_expect(r, "=");
      bind(r, name, int_accept(r, "phi") ? read_phi(r) : int_read_instruction(r));
      continue;
    }
    if (int_accept(r, "ret")) {
      read_return(r, ret);
    } else if (int_accept(r, "br")) {
      read_branch(r);
    } else if (int_accept(r, "unreachable")) {
      int_undefined_if(r, int_truth(r->f, true));
    } else {
      int_read_instruction(r);
      continue;
    }
    r->reached = 0;
    if (token_is(r->at, ","))
      int_give_up(r, "metadata is not modelled at symbolic widths");
  }
}

void int_encode(IntPair *pair, const Item *function, const IntBehaviour *other, IntChoice choice, IntBehaviour *out) {
  IntReader reader = {.pair = pair,
                      .f = &pair->f,
                      .at = function->first + 1,
                      .end = function->end,
                      .reached = int_truth(&pair->f, true),
                      .undefined = int_truth(&pair->f, false),
                      .other = other,
                      .choice = choice,
                      .behaviour = out},
            *r = &reader;
  int_accept(r, "dso_local");
  Return ret = {.attributes = int_read_attributes(r), .event = {.what = function->first, .reached = r->reached}};
  ret.type = int_read_type(r);
  if (r->at != function->name)
    int_give_up(r, NULL);
  int_next(r);
  vec_push(&ret.event.extensions, ret.attributes.extension);
  read_arguments(r, &ret.event.extensions);
  int_accept(r, "local_unnamed_addr");
  int_expect(r, "{");
  while (!pair->obstacle && !int_accept(r, "}"))
    read_block(r, &ret);
  VEC_EACH (edge, &r->edges) {
    r->at = edge->to;
    if (!edge->has_arrived)
      int_give_up(r, "a branch that leads back, as in a loop, is not modelled at symbolic widths");
  }
  ret.event.undefined_before = r->undefined;
  vec_push(&out->events, ret.event);
  vec_free(&r->names);
  vec_free(&r->values);
  vec_free(&r->edges);
}

void int_event_free(IntEvent *event) {
  vec_free(&event->operands);
  vec_free(&event->extensions);
}

void int_behaviour_free(IntBehaviour *behaviour) {
  VEC_EACH (event, &behaviour->events)
    int_event_free(event);
  vec_free(&behaviour->events);
  vec_free(&behaviour->frozen);
}
