// The invariants of a finished proof, for its certificate.
#include "smt/lockstep/simulation.h"

#include "engine/ir/print.h"
#include "smt/refine/spell.h"

static void add_claims(Buffer *out, Speller *speller, const char *kind, const Bindings *claims) {
  VEC_EACH (claim, claims)
    buffer_printf(out, "    %s %s\n", kind, spell(speller, claim->expr));
}

static void describe_cut(Buffer *out, const Simulation *s, Speller *speller, const Cut *cut) {
  static const char *const sides[] = {"source", "target"};
  for (Side side = SOURCE; side <= TARGET; side++) {
    buffer_printf(out, "%s the %s is in ", side == SOURCE ? "  when" : " and", sides[side]);
    ir_print_name(out, side_function(s, side), ir_block(side_function(s, side), cut->at[side]));
  }
  buffer_add_char(out, '\n');
  VEC_EACH (ghost, &cut->ghosts)
    if (ghost_is_count(ghost->key))
      buffer_printf(out, "    trips = %s\n", spell(speller, ghost->expr));
  VEC_EACH (value, &cut->values) {
    Side side = (Side)(value->key >> 32);
    buffer_printf(out, "    %s ", sides[side]);
    ir_print_name(out, side_function(s, side), (Value)value->key);
    buffer_printf(out, " = %s\n", value->expr ? spell(speller, value->expr) : "anything");
  }
  add_claims(out, speller, "holds", &cut->facts);
  add_claims(out, speller, "owed", &cut->debts);
  VEC_EACH (cell, &cut->cells)
    buffer_printf(out, "    memory at %s = %s%s\n", spell(speller, cell->address),
                  cell->value ? spell(speller, cell->value) : "anything", cell->dirty ? ", in the source alone" : "");
}

static bool is_at_loop(const Simulation *s, const Cut *cut, Side side) {
  return cfg_block(&s->cfgs[side], ir_block(side_function(s, side), cut->at[side]))->heads_cycle;
}

void cite_invariants(Simulation *s) {
  Certificate *certificate = &s->refiner->ladder->kernel.library.certificate;
  if (!certificate->folder)
    return;
  Speller speller = {.exprs = s->exprs,
                     .first_argument = s->last_argument + 1 - side_function(s, SOURCE)->arguments.count,
                     .definitions = &certificate->invariants};
  VEC_EACH (cut, &s->cuts) {
    Buffer text = {0};
    if (is_at_loop(s, cut, SOURCE) || is_at_loop(s, cut, TARGET))
      describe_cut(&text, s, &speller, cut);
    buffer_append(&certificate->invariants, text.items, text.count);
    vec_free(&text);
  }
  speller_free(&speller);
}
