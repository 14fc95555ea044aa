// Prints a function of the kind that CodeGenPrepare promotes, for the benchmarks: chains TARGET SEED
// It has a few chains of narrow arithmetic, each from a load to an extension, and mostly a branch between them.
#include "engine/support/random.h"
#include "engine/target/target.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
  char name[16];
  unsigned bits;
} Operand;

typedef struct {
  Random random;
  unsigned count;
  VEC(Operand) values, addresses; // an address's bits are its element's
} Writer;

PRINTF_LIKE(3) static Operand emit(Writer *w, unsigned bits, const char *format, ...) {
  Operand made = {.bits = bits};
  snprintf(made.name, sizeof made.name, "%%v%u", w->count++);
  printf("  %s = ", made.name);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
  return made;
}

static Operand kept(Writer *w, Operand value) {
  vec_push(&w->values, value);
  return value;
}

static const char *maybe(Writer *w, unsigned percent, const char *word) {
  return random_percent(&w->random, percent) ? word : "";
}

static Operand any_value(Writer *w) { return w->values.items[random_below(&w->random, w->values.count)]; }

static Operand second_operand(Writer *w, unsigned bits) {
  static const int constants[] = {1, 2, 3, 4, 7, 12, 100, 127, -2, -8, INT32_MAX};
  for (unsigned tries = random_percent(&w->random, 30) ? 8 : 0; tries; tries--) {
    Operand other = any_value(w);
    if (other.bits == bits)
      return other;
  }
  Operand constant = {.bits = bits};
  Bits value = (Bits)ONE_OF(constants, &w->random) & bits_mask(bits);
  snprintf(constant.name, sizeof constant.name, "%lld", (long long)bits_signed(value, bits));
  return constant;
}

static Operand step(Writer *w, Operand from) {
  static const char *const names[] = {"add",  "add", "add", "sub", "mul", "shl",  "shl", "lshr",
                                      "ashr", "and", "and", "or",  "xor", "udiv", "srem"};
  const char *name = ONE_OF(names, &w->random);
  Operand other = second_operand(w, from.bits);
  bool may_wrap = strstr("add sub mul shl", name), is_shift = strstr(name, "sh");
  if (is_shift)
    snprintf(other.name, sizeof other.name, "%u", random_below(&w->random, from.bits));
  const char *first = may_wrap ? maybe(w, 65, " nuw") : maybe(w, is_shift ? 40 : 0, " exact");
  const char *second = maybe(w, may_wrap ? 65 : 0, " nsw");
  return kept(w, emit(w, from.bits, "%s%s%s i%u %s, %s", name, first, second, from.bits, from.name, other.name));
}

static Operand resized(Writer *w, Operand from, unsigned bits) {
  static const char *const extensions[] = {"sext", "sext", "sext", "zext", "zext", "zext", "zext nneg"};
  if (from.bits == bits)
    return from;
  return kept(w, emit(w, bits, "%s i%u %s to i%u", bits < from.bits ? "trunc" : ONE_OF(extensions, &w->random),
                      from.bits, from.name, bits));
}

static const char *any_base(Writer *w) { return random_percent(&w->random, 50) ? "%p" : "%q"; }

static Operand chain(Writer *w, unsigned bits) {
  static const unsigned narrow[] = {8, 8, 16, 32}, middle[] = {16, 24, 32}, masks[] = {3, 254, 255, 4095, 65535};
  unsigned own = ONE_OF(narrow, &w->random), between = ONE_OF(middle, &w->random);
  Operand value =
      random_percent(&w->random, 80) ? kept(w, emit(w, own, "load i%u, ptr %s", own, any_base(w))) : any_value(w);
  if (value.bits >= bits)
    value = resized(w, value, 8);
  for (unsigned steps = random_below(&w->random, 4) + random_percent(&w->random, 30); steps--;)
    value = step(w, value);
  if (value.bits < between && between < bits && random_percent(&w->random, 40)) {
    value = resized(w, value, between);
    for (unsigned steps = random_below(&w->random, 3); steps--;)
      value = step(w, value);
  }
  value = resized(w, value, bits);
  return random_percent(&w->random, 25)
             ? kept(w, emit(w, bits, "and i%u %s, %u", bits, value.name, ONE_OF(masks, &w->random)))
             : value;
}

static void add_address(Writer *w, Operand index) {
  unsigned bits = 8U << random_below(&w->random, 4);
  const char *flag = maybe(w, 50, " inbounds");
  vec_push(&w->addresses,
           emit(w, bits, "getelementptr%s i%u, ptr %s, i%u %s", flag, bits, any_base(w), index.bits, index.name));
}

static void use_addresses(Writer *w) {
  VEC_EACH (address, &w->addresses) {
    Operand stored = any_value(w);
    if (random_percent(&w->random, 45))
      printf("  store i%u %s, ptr %s\n", stored.bits, stored.name, address->name);
    else
      kept(w, emit(w, address->bits, "load i%u, ptr %s", address->bits, address->name));
  }
}

static void write_body(Writer *w, unsigned bits) {
  static const char *const predicates[] = {"eq", "ult", "slt", "sgt"};
  Operand first;
  for (unsigned chains = 1 + random_below(&w->random, 3); chains--;) {
    first = chain(w, bits);
    if (random_percent(&w->random, 60))
      add_address(w, first);
  }
  if (random_percent(&w->random, 40)) {
    use_addresses(w);
    Operand second = chain(w, bits);
    printf("  ret i%u %s\n", bits, emit(w, bits, "xor i%u %s, %s", bits, first.name, second.name).name);
    return;
  }
  Operand tested = any_value(w), limit = second_operand(w, tested.bits);
  Operand condition =
      emit(w, 1, "icmp %s i%u %s, %s", ONE_OF(predicates, &w->random), tested.bits, tested.name, limit.name);
  printf("  br i1 %s, label %%then, label %%done\nthen:\n", condition.name);
  use_addresses(w);
  Operand second = chain(w, bits);
  puts("  br label %done\ndone:");
  printf("  ret i%u %s\n", bits,
         emit(w, bits, "phi i%u [ %s, %%entry ], [ %s, %%then ]", bits, first.name, second.name).name);
}

int main(int count, char **words) {
  const Target *target = count == 3 ? target_named(words[1]) : NULL;
  if (!target) {
    fputs("usage: chains TARGET SEED\n", stderr);
    return 2;
  }
  static const Operand arguments[] = {{"%a", 8}, {"%b", 16}, {"%c", 32}, {"%d", 32}};
  Writer w = {.random = {strtoull(words[2], NULL, 10)}};
  for (size_t i = 0; i < COUNT_OF(arguments); i++)
    kept(&w, arguments[i]);
  unsigned bits = random_percent(&w.random, 55) ? 64 : 32;
  printf("target datalayout = \"%s\"\ntarget triple = \"%s\"\n", target->data_layout, target->triple);
  printf("define i%u @src(ptr %%p, ptr %%q, i8 %%a, i16 %%b, i32 %%c, i32 %%d) {\nentry:\n", bits);
  write_body(&w, bits);
  puts("}");
  vec_free(&w.values);
  vec_free(&w.addresses);
  return 0;
}
