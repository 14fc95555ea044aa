// Has Z3 check each lemma of the proof for every width, with its functions given their meaning on bit-vectors.
#include "smt/solver/solver.h"
#include "smt/widths/script.h"

#include <ctype.h>

#include "tests/unit/unit.h"

// Values have 6 bits, or 4 among many products, and exponents run from -1 to 5, so nothing in a lemma overflows 20
// bits.
enum { BUDGET = 400000000, VALUE_BITS = 6, NARROW_VALUE_BITS = 4, MANY_PARAMETERS = 3, WIDE_BITS = 20 };

// In the lemmas' own notation. A negative exponent gives junk, so a lemma that forgets to exclude one is refuted.
static const char meanings[] =
    "(declare-const junk Int) (declare-const junk_bit Bool)\n"
    "(define-fun pow2 ((k Int)) Int (ite (< k 0) junk (bvshl 1 k)))\n"
    "(define-fun low ((x Int) (k Int)) Int (ite (< k 0) junk (bvand x (- (pow2 k) 1))))\n"
    "(define-fun shl ((x Int) (k Int)) Int (ite (< k 0) junk (bvshl x k)))\n"
    "(define-fun shr ((x Int) (k Int)) Int (ite (< k 0) junk (bvashr x k)))\n"
    "(define-fun bit ((x Int) (i Int)) Bool (ite (< i 0) junk_bit (= (bvand (bvashr x i) 1) 1)))\n"
    "(define-fun band ((x Int) (y Int)) Int (bvand x y))\n"
    "(define-fun mul ((x Int) (y Int)) Int (* x y))\n"
    "(define-fun quot ((x Int) (y Int)) Int (ite (= y 0) junk (bvsdiv x y)))\n"
    "(define-fun one ((x Int) (i Int)) Int (ite (bit x i) 1 0))\n"
    "(define-fun ones ((x Int)) Int (ite (< x 0) junk (+ (one x 0) (one x 1) (one x 2) (one x 3) (one x 4))))\n"
    "(define-fun length ((x Int)) Int (ite (< x 0) junk\n"
    "  (ite (bit x 4) 5 (ite (bit x 3) 4 (ite (bit x 2) 3 (ite (bit x 1) 2 (one x 0)))))))\n"
    "(define-fun first ((x Int)) Int\n"
    "  (ite (bit x 0) 0 (ite (bit x 1) 1 (ite (bit x 2) 2 (ite (bit x 3) 3 (ite (bit x 4) 4 5))))))\n"
    "(define-fun trailing ((x Int)) Int (ite (<= x 0) junk (first x)))\n"
    "(define-fun witness ((x Int) (y Int)) Int (first (bvxor x y)))\n";

static void add_as_bit_vectors(Buffer *out, const char *text) {
  static const char *const words[][2] = {{"Int", "(_ BitVec 20)"}, {"+", "bvadd"}, {"-", "bvsub"},
                                         {"*", "bvmul"},           {"<", "bvslt"}, {"<=", "bvsle"}};
  for (size_t length; *text; text += length) {
    length = MAX(strcspn(text, "() \n"), 1);
    const char *word = NULL;
    for (size_t i = 0; i < COUNT_OF(words); i++)
      if (strlen(words[i][0]) == length && starts_with(text, words[i][0]))
        word = words[i][1];
    if (word)
      buffer_add(out, word);
    else
      buffer_printf(out, isdigit((unsigned char)*text) ? "(_ bv%.*s 20)" : "%.*s", (int)length, text);
  }
}

static SolverAnswer check(Buffer *script) {
  Solver *solver = solver_new();
  SolverAnswer answer = solver_check_script(solver, script->items, BUDGET, &(StringList){0}, NULL);
  solver_free(solver);
  vec_free(script);
  return answer;
}

static SolverAnswer find_counterexample(const char *parameters, const char *statement) {
  Buffer script = {0};
  int bits = strlen(parameters) < MANY_PARAMETERS || !strstr(statement, "mul") ? VALUE_BITS : NARROW_VALUE_BITS;
  add_as_bit_vectors(&script, meanings);
  add_as_bit_vectors(&script, width_definitions);
  for (const char *name = parameters; *name; name++) {
    buffer_printf(&script, "(declare-const %c_ (_ BitVec %d))", *name, bits);
    buffer_printf(&script, "(define-fun %c () (_ BitVec 20) ((_ sign_extend %d) %c_))\n", *name, WIDE_BITS - bits,
                  *name);
    char *range = format_string("(assert (within %c (- 0 1) 6))\n", *name);
    add_as_bit_vectors(&script, strchr("ijk", *name) ? range : "");
    free(range);
  }
  buffer_add(&script, "(assert (not ");
  add_as_bit_vectors(&script, statement);
  buffer_add(&script, "))");
  return check(&script);
}

static void each_lemma_holds(void **state) {
  (void)state;
  for (WidthLemma lemma = 0; lemma < LEMMA_TOTAL; lemma++)
    if (find_counterexample(width_lemmas[lemma].parameters, width_lemmas[lemma].statement) != SOLVER_UNSAT)
      fail_msg("%s", width_lemmas[lemma].name);
}

static void the_definitions_are_the_operations(void **state) {
  (void)state;
  assert_int_equal(find_counterexample("xy", "(and (= (bor x y) (bvor x y)) (= (bxor x y) (bvxor x y)))"),
                   SOLVER_UNSAT);
  assert_int_equal(find_counterexample("xk", "(=> (< 0 k) (= (signed x k) (bvashr (bvshl x (- 20 k)) (- 20 k))))"),
                   SOLVER_UNSAT);
}

static void near_misses_are_refuted(void **state) {
  (void)state;
  assert_int_equal(find_counterexample("k", "(< k (pow2 k))"), SOLVER_SAT);
  assert_int_equal(find_counterexample("k", "(=> (<= 0 k) (< (* 2 k) (pow2 k)))"), SOLVER_SAT);
  assert_int_equal(find_counterexample("xy", "(<= (band x y) x)"), SOLVER_SAT);
  assert_int_equal(find_counterexample("xk", "(=> (<= 0 k) (= (shr x k) (quot x (pow2 k))))"), SOLVER_SAT);
}

// The script also states the bits and the powers of numerals. The truth must agree with that, and follow from it.
static void facts_about_numerals_are_true(void **state) {
  (void)state;
  static const SignedBits numerals[] = {0, 1, -1, 6, -6, 0x5A, -0x5A, 0xFF00, (SignedBits)0x35 << 120};
  for (int denied = 0; denied < 2; denied++) {
    Formulas f = {0};
    Script s = {.f = &f};
    Buffer truth = {0};
    buffer_printf(&s.text, "%s%s", width_declarations, width_definitions);
    for (unsigned i = 0; i < MAX_BITS; i++) {
      script_state_power(&s, int_numeral(&f, i + 1));
      buffer_printf(&truth, " (= (pow2 %u) (* 2 (ite (= %u 0) 1 (pow2 %u))))", i + 1, i, i);
      for (size_t n = 0; n < COUNT_OF(numerals); n++) {
        script_state_bit(&s, int_small(&f, numerals[n]), int_numeral(&f, i));
        buffer_printf(&truth, " (= (bit t%u %u) %s)", int_small(&f, numerals[n]), i,
                      (Bits)numerals[n] >> i & 1 ? "true" : "false");
      }
    }
    buffer_printf(&s.text, "(assert (= %s (and%s)))", denied ? "false" : "true", truth.items);
    assert_int_equal(check(&s.text), denied ? SOLVER_UNSAT : SOLVER_SAT);
    vec_free(&truth);
    vec_free(&s.terms);
    map_free(&s.defined);
    pool_free(&f);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_lemma_holds), cmocka_unit_test(the_definitions_are_the_operations),
      cmocka_unit_test(near_misses_are_refuted), cmocka_unit_test(facts_about_numerals_are_true)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
