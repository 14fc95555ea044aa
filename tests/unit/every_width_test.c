// Holds the proof for every width to the checker at real widths.  usage: every_width_test [SEED RULES]
#include "engine/support/random.h"
#include "smt/widths/prove.h"

#include "tests/unit/unit.h"

enum { BUDGET = 6000000, MAX_STEPS = 5, NARROW = 3, UNFILTERED_PERCENT = 10 };

static uint64_t seed = 1, wanted_rules = 52;

// Each is of type iN. `$a`, `$b` and `$c` are operands of that type, and `$r` begins the names that it makes.
#define BINARY(op) "$r = " op " iN $a, $b"
#define CALL(name, more) "$r = call iN @llvm." name ".iN(iN $a" more ")"
#define COMPARE(predicate) "$r.c = icmp " predicate " iN $a, $b\n$r = select i1 $r.c, iN $c, iN 0"
#define WIDE(ext, op, trunc)                                                                                           \
  "$r.a = " ext " iN $a to iW\n$r.b = " ext " iN $b to iW\n$r.w = " op " iW $r.a, $r.b\n$r = " trunc " iW $r.w to iN"
#define OVERFLOW(name)                                                                                                 \
  "$r.p = call { iN, i1 } @llvm." name ".with.overflow.iN(iN $a, iN $b)\n$r.v = extractvalue { iN, i1 } $r.p, 0\n"     \
  "$r.o = extractvalue { iN, i1 } $r.p, 1\n$r = select i1 $r.o, iN $c, iN $r.v"
#define THREE_WAY(name) "$r.w = call iW @llvm." name ".iW.iN(iN $a, iN $b)\n$r = trunc iW $r.w to iN"
#define LOGIC(op)                                                                                                      \
  "$r.a = icmp ult iN $a, $b\n$r.b = icmp slt iN $a, $c\n$r.c = " op " i1 $r.a, $r.b\n$r.w = sext i1 $r.c to iW\n"     \
  "$r = trunc iW $r.w to iN"
// clang-format off
static const char *const steps[] = {
    BINARY("add"), BINARY("add nuw"), BINARY("add nsw"), BINARY("add nsw nuw"), BINARY("sub"), BINARY("sub nuw"),
    BINARY("sub nsw"), BINARY("mul"), BINARY("mul nuw"), BINARY("mul nsw"), BINARY("shl"), BINARY("shl nuw"),
    BINARY("shl nsw"), BINARY("lshr"), BINARY("lshr exact"), BINARY("ashr"), BINARY("ashr exact"), BINARY("udiv"),
    BINARY("udiv exact"), BINARY("sdiv"), BINARY("sdiv exact"), BINARY("urem"), BINARY("srem"), BINARY("and"),
    BINARY("or"), BINARY("or disjoint"), BINARY("xor"),
    COMPARE("eq"), COMPARE("ne"), COMPARE("ult"), COMPARE("ule"), COMPARE("ugt"), COMPARE("uge"), COMPARE("slt"),
    COMPARE("sle"), COMPARE("sgt"), COMPARE("sge"), COMPARE("samesign ult"),
    WIDE("zext", "add", "trunc nuw"), WIDE("sext", "add", "trunc nsw"), WIDE("zext nneg", "sub", "trunc"),
    WIDE("sext", "lshr", "trunc"), WIDE("zext", "shl", "trunc nsw"), WIDE("sext", "mul nsw", "trunc"),
    CALL("smin", ", iN $b"), CALL("smax", ", iN $b"), CALL("umin", ", iN $b"), CALL("umax", ", iN $b"),
    CALL("abs", ", i1 true"), CALL("abs", ", i1 false"), CALL("uadd.sat", ", iN $b"), CALL("sadd.sat", ", iN $b"),
    CALL("usub.sat", ", iN $b"), CALL("ssub.sat", ", iN $b"), CALL("ushl.sat", ", iN $b"), CALL("sshl.sat", ", iN $b"),
    CALL("fshl", ", iN $b, iN $c"), CALL("fshr", ", iN $b, iN $c"), CALL("ctlz", ", i1 true"), CALL("ctlz", ", i1 false"),
    OVERFLOW("uadd"), OVERFLOW("sadd"), OVERFLOW("usub"), OVERFLOW("ssub"), OVERFLOW("umul"), OVERFLOW("smul"),
    THREE_WAY("ucmp"), THREE_WAY("scmp"), LOGIC("and"), LOGIC("or"), LOGIC("xor"),
    "$r.c = icmp ule iN $a, $b\ncall void @llvm.assume(i1 $r.c)\n$r = add iN $c, 0",
    "$r = call range(iN 1, 0) iN @llvm.umin.iN(iN $a, iN $b)",
    "$r = call noundef range(iN 0, 1) iN @llvm.umin.iN(iN $a, iN $b)",
    "$r.v = insertelement <2 x iN> splat (iN 1), iN $a, iN $b\n$r = extractelement <2 x iN> $r.v, iN $c",
    "br label $r.s\n$l.s:\n$r.c = icmp ult iN $a, $b\nbr i1 $r.c, label $r.t, label $r.j\n$l.t:\n$r.d = udiv iN $a, $c\n"
    "br label $r.j\n$l.j:\n$r = phi iN [ $r.d, $r.t ], [ $b, $r.s ]",
    // The lemmas only bound these, so they do not settle every constant.
    CALL("ctpop", ""), CALL("cttz", ", i1 true"), CALL("cttz", ", i1 false"), CALL("bitreverse", ""),
    "$r = freeze iN $a", "call void @use(iN $a)\n$r = call iN @make()", "store iN $a, ptr %p\n$r = load iN, ptr %p",
};
// clang-format on
enum { INEXACT_STEPS = 7 };

static const char *const operands[] = {"%x",      "%y",   "%x", "%y", "%x",  "0",         "1",      "-1", "2",
                                       "signbit", "smax", "N",  "3",  "N-1", "mask(N/2)", "poison", "-4"};

typedef struct {
  uint32_t kind;
  const char *of[3];
} Step;

typedef struct {
  Step steps[MAX_STEPS];
  uint32_t count;
  const char *result;
} Body;

static const char *const step_names[MAX_STEPS] = {"%v0", "%v1", "%v2", "%v3", "%v4"};

static void print_body(Buffer *out, const char *name, const Body *body) {
  buffer_printf(out, "define iN @%s(iN %%x, iN %%y, iW %%w, ptr %%p) {\n", name);
  for (uint32_t i = 0; i < body->count; i++) {
    for (const char *at = steps[body->steps[i].kind]; *at; at++) {
      if (*at != '$')
        buffer_add_char(out, *at);
      else if (*++at == 'r' || *at == 'l')
        buffer_add(out, step_names[i] + (*at == 'l'));
      else
        buffer_add(out, body->steps[i].of[*at - 'a']);
    }
    buffer_add_char(out, '\n');
  }
  buffer_printf(out, "ret iN %s\n}\n", body->result);
}

static Rule rule_of(const char *constraint, const Body *source, const Body *target) {
  Buffer text = {0};
  Rule rule = {.name = copy_string("src")};
  buffer_printf(&text, "; widths: %s\ndeclare void @use(iN)\ndeclare iN @make()\n", constraint);
  print_body(&text, "src", source);
  print_body(&text, "tgt", target);
  assert_true(generic_parse(&rule.generic, text.items, &(Error){0}));
  vec_free(&text);
  return rule;
}

static Verdict verdict_at(const Rule *rule, Checker *checker, Widths widths) {
  Outcome outcome = rule_check_instance(rule, widths, checker);
  Verdict verdict = outcome.verdict;
  if (verdict == VERDICT_UNSUPPORTED)
    fail_msg("%s\n%s", outcome.detail, rule->generic.text);
  outcome_free(&outcome);
  return verdict;
}

static bool is_claimed(const Rule *rule, Checker *checker) {
  WidthProof proof = prove_every_width(rule, checker);
  width_proof_free(&proof);
  return proof.proved;
}

static const char *const values[] = {"0", "1", "2", "3", "-4", "-3", "-2", "-1", "poison"};

// The result is one of the values, or past them UB.
static Rule rule_with_result(const Body *source, size_t result) {
  Body target = {.result = values[result % COUNT_OF(values)]};
  if (result == COUNT_OF(values))
    for (target = (Body){{{0, {"0", "0"}}}, 1, "0"}; !strstr(steps[target.steps[0].kind], "udiv");)
      target.steps[0].kind++;
  return rule_of("N = 3, W = 5", source, &target);
}

static bool has_result(const Body *source, size_t result, Checker *checker, bool for_every_width) {
  Rule rule = rule_with_result(source, result);
  bool has = for_every_width ? is_claimed(&rule, checker)
                             : verdict_at(&rule, checker, (Widths){{NARROW, NARROW + 2}}) == VERDICT_PROVED;
  rule_free(&rule);
  return has;
}

// On constants, the encoding must give exactly what the checker does: a value, poison, or UB. Where the lemmas do not
// settle that, they must not prove another result either.
static void each_operation_is_exact(void **state) {
  (void)state;
  Checker *checker = checker_new((CheckOptions){.budget = BUDGET, .equivalent = true, .terse = true});
  Random random = {seed};
  uint64_t rounds = 2 * wanted_rules, unsettled = 0;
  for (uint32_t round = 0; round < rounds; round++) {
    Step step = {round % (COUNT_OF(steps) - INEXACT_STEPS), {0}};
    for (size_t i = 0; i < COUNT_OF(step.of); i++)
      step.of[i] = ONE_OF(values, &random);
    Body source = {{step}, 1, step_names[0]};
    size_t truth = 0;
    while (!has_result(&source, truth, checker, false))
      assert_true(truth++ < COUNT_OF(values));
    if (has_result(&source, truth, checker, true))
      continue;
    unsettled++;
    for (size_t other = 0; other <= COUNT_OF(values); other++)
      if (other != truth && has_result(&source, other, checker, true))
        fail_msg("%s, on %s, %s and %s", steps[step.kind], step.of[0], step.of[1], step.of[2]);
  }
  assert_true(unsettled <= rounds / 5);
  checker_free(checker);
}

static const char *random_operand(Random *random, uint32_t earlier) {
  if (earlier && random_percent(random, 50))
    return step_names[earlier - 1 - (earlier > 1 && random_percent(random, 30))];
  return ONE_OF(operands, random);
}

static Body random_body(Random *random, uint32_t count) {
  enum { PLAIN_STEPS = 27 };
  Body body = {.count = count, .result = count ? step_names[count - 1] : ONE_OF(operands, random)};
  for (uint32_t i = 0; i < count; i++) {
    body.steps[i].kind = random_below(random, random_percent(random, 40) ? PLAIN_STEPS : COUNT_OF(steps));
    for (size_t j = 0; j < COUNT_OF(body.steps[i].of); j++)
      body.steps[i].of[j] = random_operand(random, i);
  }
  return body;
}

static Body random_rewrite(Random *random, Body body) {
  uint32_t at = random_below(random, body.count);
  Step *step = &body.steps[at];
  switch (random_below(random, 4)) {
  case 0: return random_body(random, random_below(random, 3));
  case 1: step->of[random_below(random, 2)] = random_operand(random, at); break;
  default: step->kind = (step->kind + COUNT_OF(steps) - 2 + random_below(random, 5)) % COUNT_OF(steps);
  }
  return body;
}

// Most rules must first survive runs at one pair of widths, so that those which are wrong are nearly right.
static void no_wrong_rule_is_claimed(void **state) {
  (void)state;
  static const Widths tried[] = {{{1, 2}}, {{2, 3}}, {{2, 7}}, {{3, 4}}, {{4, 9}}, {{5, 6}}, {{7, 8}}, {{65, 128}}};
  Checker *checker = checker_new((CheckOptions){.budget = BUDGET, .terse = true}),
          *runner = checker_new((CheckOptions){.aim = AIM_REFUTE_BY_RUNNING, .terse = true});
  Random random = {seed};
  uint64_t claimed = 0, wrong = 0;
  for (uint64_t made = 0; made < wanted_rules;) {
    Body source = random_body(&random, 1 + random_below(&random, 3)), target = random_rewrite(&random, source);
    Rule rule = rule_of("N < W", &source, &target);
    Verdict guess = verdict_at(&rule, runner, (Widths){{6, 13}});
    if (guess == VERDICT_UNKNOWN || random_percent(&random, UNFILTERED_PERCENT)) {
      bool claims = is_claimed(&rule, checker), is_wrong = guess == VERDICT_REFUTED;
      for (size_t i = 0; i < COUNT_OF(tried) && !is_wrong; i++)
        is_wrong = verdict_at(&rule, i + 1 < COUNT_OF(tried) ? checker : runner, tried[i]) == VERDICT_REFUTED;
      if (claims && is_wrong)
        fail_msg("wrong, but claimed for every width:\n%s", rule.generic.text);
      made++;
      claimed += claims;
      wrong += is_wrong;
    }
    rule_free(&rule);
  }
  print_message("%llu rules: %llu wrong, %llu proved for every width\n", (unsigned long long)wanted_rules,
                (unsigned long long)wrong, (unsigned long long)claimed);
  assert_true(claimed >= wanted_rules / 5 && wrong >= wanted_rules / 5);
  checker_free(checker);
  checker_free(runner);
}

int main(int count, char **words) {
  if (count == 3) {
    seed = strtoull(words[1], NULL, 10);
    wanted_rules = strtoull(words[2], NULL, 10);
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_operation_is_exact),
                                     cmocka_unit_test(no_wrong_rule_is_claimed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
