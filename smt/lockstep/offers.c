// What an event leaves of the source's earlier accesses. Most events end them all. But the source is undefined if an
// event writes what noalias, byval or a scope keeps from it, and nothing is owed there, so such bytes may be taken to
// stay.
#include "smt/lockstep/simulation.h"

#include "smt/model/tags.h"

enum { MAX_AGED_OFFERS = 32 };

static Value base_of(const Function *f, Value pointer) {
  while (ir_op(f, pointer) == OP_GEP)
    pointer = ir_operand(f, pointer, 0);
  return pointer;
}

// Whether only pointers that are visibly made from `base` may be used on what it points to, and the event has none.
static bool is_out_of_reach(Simulation *s, Value base, Value event) {
  const Function *f = s->context->functions[SOURCE];
  const Attributes *attributes = ir_attributes(f, base);
  if (ir_op(f, base) != OP_ARGUMENT ||
      (!words_find(ir_text(f, attributes->unmodelled), "noalias") && !words_find(ir_text(f, attributes->abi), "byval")))
    return false;
  Map derived = {0};
  bool is_private = !ir_pointer_escapes(f, base, &derived);
  for (uint32_t i = 0; i < ir_operand_count(f, event); i++)
    is_private = is_private && !map_get(&derived, ir_operand(f, event, i));
  map_free(&derived);
  return is_private;
}

// Returns whether the offer is still of use.
static bool age_offer(Simulation *s, Offer *offer, Value event) {
  const Function *f = s->context->functions[SOURCE];
  UseId address = ir_address_slot(f, offer->instruction);
  if (!address)
    return false;
  offer->age = OFFER_AGED;
  if (is_out_of_reach(s, base_of(f, ir_use(f, address)->value), event))
    return true;
  // A scope speaks only of what the event itself accesses, and not of what other threads do round an atomic.
  if (!(ir_operation(f, event)->effects & EFFECT_CALL) &&
      (ir_op(f, event) != OP_STORE || (ir_flags(f, event) & FLAGS_ACCESS)))
    return false;
  offer->by_scope = true;
  return scopes_keep_apart(f, offer->instruction, event);
}

void age_offers(Simulation *s, Path *path) {
  const Function *f = s->context->functions[SOURCE];
  Value event = path->at[SOURCE];
  const Operation *operation = ir_operation(f, event);
  // A declaration begins a scope afresh, and the accesses before it are of another. A call that returns twice does so
  // after whatever the function itself has gone on to store.
  bool ends_all =
      operation_calls(operation, CALL_SCOPE_DECLARATION) || (ir_attributes(f, event)->traits & CONTROL_DEPENDENT);
  bool writes = operation->op != OP_OPAQUE || (operation->effects & (EFFECT_WRITES | EFFECT_FREES));
  if (!writes && !ends_all)
    return;
  uint32_t kept = 0;
  VEC_EACH (offer, &path->offers) {
    bool is_recent = path->offers.items + path->offers.count - offer <= MAX_AGED_OFFERS;
    if (offer->is_choice || (!ends_all && is_recent && age_offer(s, offer, event)))
      path->offers.items[kept++] = *offer;
  }
  path->offers.count = kept;
  path->next_offer = 0;
  if (operation->op == OP_STORE && !(operation->flags & FLAGS_ACCESS))
    vec_push(&path->offers, (Offer){.instruction = event,
                                    .operand = path_value(s, path, SOURCE, ir_operand(f, event, 1)),
                                    .result = path_value(s, path, SOURCE, ir_operand(f, event, 0)),
                                    .age = OFFER_AGED});
}

void withdraw_choices(Path *path) {
  uint32_t kept = 0;
  VEC_EACH (offer, &path->offers)
    if (!offer->is_choice)
      path->offers.items[kept++] = *offer;
  path->offers.count = kept;
  path->next_offer = 0;
}
