// Every variable is an alloca, so that one text serves for any control flow, and SROA makes the phis.
#include "fuzz/generate/loops.h"

enum { MAX_DEPTH = 2, MAX_STATEMENTS = 3, VARIABLES = 2 + MAX_DEPTH };

typedef struct {
  Buffer *out;
  Random *random;
  unsigned bits; // of the variables
  unsigned values, blocks, depth;
  unsigned exit; // the block after the innermost loop
} Writer;

static const char *wrap_flags(Writer *w) {
  static const char *const flags[] = {"", "nsw ", "nsw ", "nuw ", "nuw nsw "};
  return ONE_OF(flags, w->random);
}

static unsigned load_variable(Writer *w, unsigned variable) {
  buffer_printf(w->out, "  %%v%u = load i%u, ptr %%x%u\n", ++w->values, w->bits, variable);
  return w->values;
}

// The counter of the innermost loop is the last that is in scope.
static unsigned counter(const Writer *w) { return 1 + w->depth; }

static unsigned small_constant(Writer *w) {
  static const int constants[] = {0, 0, 1, 1, 2, 3, 4, 7, -1, -2, 100, 127};
  buffer_printf(w->out, "  %%v%u = add i%u 0, %d\n", ++w->values, w->bits, ONE_OF(constants, w->random));
  return w->values;
}

static unsigned invariant(Writer *w) {
  if (random_percent(w->random, 40))
    return small_constant(w);
  buffer_printf(w->out, "  %%v%u = add i%u 0, %%%c\n", ++w->values, w->bits, 'm' + (int)random_below(w->random, 2));
  return w->values;
}

static unsigned operand(Writer *w) {
  if (random_percent(w->random, 25))
    return invariant(w);
  return load_variable(w, random_percent(w->random, 60) ? counter(w) : random_below(w->random, counter(w) + 1));
}

static unsigned combine(Writer *w, const char *opcode, unsigned a, unsigned b) {
  buffer_printf(w->out, "  %%v%u = %s %si%u %%v%u, %%v%u\n", ++w->values, opcode, wrap_flags(w), w->bits, a, b);
  return w->values;
}

static unsigned expression(Writer *w) {
  unsigned a = operand(w);
  switch (random_below(w->random, 5)) {
  case 0: return combine(w, "mul", a, small_constant(w));
  case 1: return combine(w, "add", a, operand(w));
  case 2: return combine(w, "sub", a, invariant(w));
  default: return a;
  }
}

static unsigned condition(Writer *w, unsigned a) {
  static const char *const predicates[] = {"slt", "slt", "ult", "ne", "ne", "sle", "ule", "sgt", "ugt", "sge"};
  unsigned b = invariant(w);
  buffer_printf(w->out, "  %%v%u = icmp %s i%u %%v%u, %%v%u\n", ++w->values, ONE_OF(predicates, w->random), w->bits, a,
                b);
  return w->values;
}

static unsigned address(Writer *w) {
  unsigned index = random_percent(w->random, 30) ? invariant(w) : expression(w);
  buffer_printf(w->out, "  %%v%u = %s i%u %%v%u to i64\n", ++w->values, random_percent(w->random, 60) ? "sext" : "zext",
                w->bits, index);
  index = w->values;
  const char *flag = random_percent(w->random, 70) ? "inbounds " : "";
  buffer_printf(w->out, "  %%v%u = getelementptr %si%u, ptr %%%c, i64 %%v%u\n", ++w->values, flag, w->bits,
                'p' + (int)random_below(w->random, 2), index);
  return w->values;
}

static void store_variable(Writer *w, unsigned variable, unsigned value) {
  buffer_printf(w->out, "  store i%u %%v%u, ptr %%x%u\n", w->bits, value, variable);
}

static void branch(Writer *w, unsigned test, unsigned taken, unsigned other) {
  buffer_printf(w->out, "  br i1 %%v%u, label %%b%u, label %%b%u\n", test, taken, other);
}

static void begin_block(Writer *w, unsigned block) { buffer_printf(w->out, "b%u:\n", block); }

static void fall_into(Writer *w, unsigned block) {
  buffer_printf(w->out, "  br label %%b%u\n", block);
  begin_block(w, block);
}

static void simple_statement(Writer *w) {
  unsigned variable = random_below(w->random, 2), value = expression(w), place;
  switch (random_below(w->random, 6)) {
  case 0: store_variable(w, variable, combine(w, "add", load_variable(w, variable), invariant(w))); break;
  case 1: store_variable(w, variable, value); break;
  case 2:
    place = address(w);
    buffer_printf(w->out, "  %%v%u = load i%u, ptr %%v%u\n", ++w->values, w->bits, place);
    value = w->values;
    store_variable(w, variable, combine(w, "add", value, load_variable(w, variable)));
    break;
  case 3: buffer_printf(w->out, "  call void @use(i%u %%v%u)\n", w->bits, value); break;
  default: place = address(w); buffer_printf(w->out, "  store i%u %%v%u, ptr %%v%u\n", w->bits, value, place);
  }
}

static void loop(Writer *w);

static void statement(Writer *w) {
  unsigned kind = random_below(w->random, 10), then = ++w->blocks;
  if (kind == 0 && w->depth < MAX_DEPTH) {
    loop(w);
  } else if (kind == 1) {
    branch(w, condition(w, expression(w)), then, w->exit);
    begin_block(w, then);
  } else if (kind == 2) {
    unsigned join = ++w->blocks;
    branch(w, condition(w, expression(w)), then, join);
    begin_block(w, then);
    simple_statement(w);
    fall_into(w, join);
  } else {
    simple_statement(w);
  }
}

static void loop(Writer *w) {
  static const int steps[] = {1, 1, 1, 1, 2, 3, -1, -1};
  unsigned outer_exit = w->exit, head = ++w->blocks, body = ++w->blocks, start = invariant(w);
  bool tests_first = random_percent(w->random, 50);
  w->exit = ++w->blocks;
  w->depth++;
  store_variable(w, counter(w), start);
  fall_into(w, head);
  if (tests_first) {
    branch(w, condition(w, load_variable(w, counter(w))), body, w->exit);
    begin_block(w, body);
  }
  for (unsigned left = random_below(w->random, MAX_STATEMENTS) + 1; left--;)
    statement(w);
  unsigned old = load_variable(w, counter(w)), next = ++w->values;
  const char *flags = wrap_flags(w);
  buffer_printf(w->out, "  %%v%u = add %si%u %%v%u, %d\n", next, flags, w->bits, old, ONE_OF(steps, w->random));
  store_variable(w, counter(w), next);
  if (tests_first)
    buffer_printf(w->out, "  br label %%b%u\n", head);
  else
    branch(w, condition(w, next), head, w->exit);
  begin_block(w, w->exit);
  w->exit = outer_exit;
  w->depth--;
}

void generate_loops(Buffer *out, Random *random) {
  static const unsigned widths[] = {8, 8, 16, 32, 32};
  Writer w = {.out = out, .random = random, .bits = ONE_OF(widths, random)};
  const char *defined = random_percent(random, 60) ? "noundef " : "",
             *apart = random_percent(random, 30) ? "noalias " : "";
  buffer_printf(out,
                "target datalayout = \"e-m:e-i64:64-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n"
                "declare void @use(i%u)\ndefine i%u @f(ptr %s%%p, ptr %%q, i%u %s%%m, i%u %s%%n) %s{\n",
                w.bits, w.bits, apart, w.bits, defined, w.bits, defined,
                random_percent(random, 30) ? "mustprogress " : "");
  for (unsigned i = 0; i < VARIABLES; i++) {
    buffer_printf(out, "  %%x%u = alloca i%u\n", i, w.bits);
    store_variable(&w, i, invariant(&w));
  }
  loop(&w);
  unsigned result = load_variable(&w, random_below(random, 3));
  buffer_printf(out, "  ret i%u %%v%u\n}\n", w.bits, result);
}
