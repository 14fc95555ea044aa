#include "smt/widths/lemmas.h"

const char width_declarations[] =
    "(declare-fun pow2 (Int) Int) (declare-fun low (Int Int) Int) (declare-fun bit (Int Int) Bool)\n"
    "(declare-fun shl (Int Int) Int) (declare-fun shr (Int Int) Int) (declare-fun band (Int Int) Int)\n"
    "(declare-fun mul (Int Int) Int) (declare-fun quot (Int Int) Int) (declare-fun witness (Int Int) Int)\n"
    "(declare-fun ones (Int) Int) (declare-fun length (Int) Int) (declare-fun trailing (Int) Int)\n"
    "(declare-fun swapped (Int Int) Int) (declare-fun reversed (Int Int) Int)\n";

const char width_definitions[] =
    "(define-fun bor ((x Int) (y Int)) Int (- (+ x y) (band x y)))\n"
    "(define-fun bxor ((x Int) (y Int)) Int (- (+ x y) (* 2 (band x y))))\n"
    "(define-fun signed ((x Int) (k Int)) Int (ite (< (low x k) (pow2 (- k 1))) (low x k) (- (low x k) (pow2 k))))\n"
    "(define-fun within ((x Int) (a Int) (b Int)) Bool (and (<= a x) (< x b)))\n"
    "(define-fun fits ((x Int) (k Int)) Bool (within x (- 0 (pow2 k)) (pow2 k)))\n"
    "(define-fun size ((x Int)) Int (ite (< x 0) (- 0 x) x))\n"
    "(define-fun alike ((x Int) (y Int) (k Int)) Bool (= (low x k) (low y k)))\n";

// clang-format off
const WidthLemmaInfo width_lemmas[LEMMA_TOTAL] = {
    [LEMMA_POWER] = {"power", "k",
      "(=> (<= 0 k) (and (< k (pow2 k)) (<= (* 2 k) (pow2 k)) (=> (<= k 1) (= (pow2 k) (+ k 1)))))"},
    [LEMMA_POWERS] = {"powers", "jk",
      "(=> (within j 0 k) (and (<= (* 2 (pow2 j)) (pow2 k)) (=> (= k (+ j 1)) (<= (pow2 k) (* 2 (pow2 j))))))"},
    [LEMMA_LOW] = {"low_range", "xk",
      "(=> (<= 0 k) (and (within (low x k) 0 (pow2 k))"
      " (=> (within x (- 0 (pow2 k)) 0) (= (low x k) (+ x (pow2 k))))"
      " (=> (within x 0 (pow2 k)) (= (low x k) x))"
      " (=> (within x (pow2 k) (* 2 (pow2 k))) (= (low x k) (- x (pow2 k))))))"},
    [LEMMA_LOWS] = {"lows", "xjk",
      "(=> (and (<= 0 j) (<= j k)) (and (alike (low x k) x j) (=> (< 0 k) (alike (signed x k) x j))))"},
    [LEMMA_SPLIT] = {"split", "xk",
      "(=> (<= 0 k) (= x (+ (shl (shr x k) k) (low x k))))"},
    [LEMMA_SHIFT] = {"shift", "xk",
      "(=> (<= 0 k) (and (=> (or (= x 0) (= k 0)) (= (shl x k) x))"
      " (=> (= x 1) (= (shl x k) (pow2 k))) (=> (= x (- 0 1)) (= (shl x k) (- 0 (pow2 k))))"
      " (=> (< 0 x) (and (<= (+ (pow2 k) (- x 1)) (shl x k)) (=> (< 0 k) (<= (* 2 x) (shl x k)))))"
      " (=> (< x 0) (and (<= (shl x k) (- (+ x 1) (pow2 k))) (=> (< 0 k) (<= (shl x k) (* 2 x)))))"
      " (= (shr (shl x k) k) x) (= (low (shl x k) k) 0)))"},
    [LEMMA_SHIFTS] = {"shifts", "xjyk",
      "(=> (and (<= 0 k) (= j k) (< x y)) (<= (+ (shl x j) (pow2 k)) (shl y k)))"},
    [LEMMA_SHIFT_BOUND] = {"shift_bound", "xjk",
      "(=> (and (<= 0 j) (<= j k)) (and"
      " (ite (< x (pow2 (- k j))) (<= (+ (shl x j) (pow2 j)) (pow2 k)) (<= (pow2 k) (shl x j)))"
      " (= (< x (- 0 (pow2 (- k j)))) (< (shl x j) (- 0 (pow2 k))))"
      " (= (= x (pow2 (- k j))) (= (shl x j) (pow2 k)))"
      " (= (= (+ x 1) (pow2 (- k j))) (= (+ (shl x j) (pow2 j)) (pow2 k)))))"},
    [LEMMA_SHIFT_BY] = {"shift_by", "xkc",
      "(=> (and (<= 0 k) (= (pow2 k) c)) (= (shl x k) (* c x)))"},
    [LEMMA_SHIFT_ALGEBRA] = {"shift_algebra", "xyjk",
      "(=> (<= 0 k) (and (= (shl (+ x y) k) (+ (shl x k) (shl y k))) (= (mul (shl x k) y) (shl (mul x y) k))"
      " (=> (<= 0 j) (= (shl (shl x j) k) (shl x (+ j k))))))"},
    [LEMMA_PRODUCT] = {"product", "xy",
      "(and (= (mul x y) (mul y x)) (=> (= y 0) (= (mul x y) 0))"
      " (=> (= y 1) (= (mul x y) x)) (=> (= y (- 0 1)) (= (mul x y) (- 0 x)))"
      " (=> (< 1 y) (ite (< x 0) (<= (mul x y) (* 2 x)) (<= (* 2 x) (mul x y))))"
      " (=> (< y (- 0 1)) (ite (< x 0) (<= 0 (+ (mul x y) (* 2 x))) (<= (+ (mul x y) (* 2 x)) 0))))"},
    [LEMMA_PRODUCTS] = {"products", "xyuv",
      "(=> (and (= y v) (< x u)) (ite (< 0 y) (<= (+ (mul x y) y) (mul u v)) (<= (mul u v) (+ (mul x y) y))))"},
    [LEMMA_PRODUCT_BOUND] = {"product_bound", "xyk",
      "(=> (and (<= 0 k) (<= (size x) (pow2 k)) (<= (size y) (pow2 k))) (and (<= (size (mul x y)) (pow2 (+ k k)))"
      " (=> (or (< (size x) (pow2 k)) (< (size y) (pow2 k))) (< (size (mul x y)) (pow2 (+ k k))))))"},
    [LEMMA_PRODUCT_BY] = {"product_by", "xyck",
      "(and (=> (= y c) (= (mul x y) (* c x))) (=> (and (<= 0 k) (= y (pow2 k))) (= (mul x y) (shl x k))))"},
    [LEMMA_PRODUCT_ALGEBRA] = {"product_algebra", "xyu",
      "(and (= (mul (+ x y) u) (+ (mul x u) (mul y u))) (= (mul (mul x y) u) (mul x (mul y u))))"},
    [LEMMA_QUOTIENT] = {"quotient", "xy",
      "(=> (not (= y 0)) (ite (< x 0) (within (- (mul (quot x y) y) x) 0 (size y))"
      " (within (- x (mul (quot x y) y)) 0 (size y))))"},
    [LEMMA_AND] = {"and_range", "xy",
      "(and (= (band x y) (band y x)) (=> (or (= x y) (= y (- 0 1))) (= (band x y) x))"
      " (ite (< y 0) (and (<= (band x y) x) (< (bor x y) 0)) (within (band x y) 0 (+ y 1))))"},
    [LEMMA_AND_BOUND] = {"and_bound", "xyk",
      "(=> (and (<= 0 k) (within x 0 (pow2 k)) (within y 0 (pow2 k))) (< (bor x y) (pow2 k)))"},
    [LEMMA_AND_MASK] = {"and_mask", "xyjk",
      "(=> (and (<= 0 j) (<= j k) (= y (- (pow2 k) (pow2 j)))) (and (= (band x y) (- (low x k) (low x j)))"
      " (=> (= k (+ j 1)) (or (= (band x y) 0) (= (band x y) y)))))"},
    [LEMMA_COUNTS] = {"counts", "x",
      "(and (=> (= x 0) (and (= (ones x) 0) (= (length x) 0)))"
      " (=> (< 0 x) (and (< 0 (ones x)) (<= 0 (trailing x)) (<= (+ (ones x) (trailing x)) (length x))"
      " (= (= (ones x) 1) (= x (pow2 (trailing x)))) (= (= (ones x) 1) (= (band x (- x 1)) 0))"
      " (= (= (ones x) 1) (= (length x) (+ (trailing x) 1))))))"},
    [LEMMA_COUNTS_BOUND] = {"counts_bound", "xk",
      "(=> (and (<= 0 k) (<= 0 x)) (and (= (<= (length x) k) (< x (pow2 k)))"
      " (=> (< x (pow2 k)) (= (= (ones x) k) (= (+ x 1) (pow2 k))))"
      " (=> (= x (pow2 k)) (and (= (ones x) 1) (= (trailing x) k)))))"},
    [LEMMA_CONGRUENT_SUM] = {"congruent_sum", "xyuvk",
      "(=> (and (<= 0 k) (alike x u k) (alike y v k)) (and (alike (+ x y) (+ u v) k) (alike (- x y) (- u v) k)))"},
    [LEMMA_CONGRUENT_PRODUCT] = {"congruent_product", "xyuvk",
      "(=> (and (<= 0 k) (alike x u k) (alike y v k)) (alike (mul x y) (mul u v) k))"},
    [LEMMA_CONGRUENT_BITS] = {"congruent_bits", "xyuvk",
      "(=> (and (<= 0 k) (alike x u k) (alike y v k))"
      " (and (alike (band x y) (band u v) k) (alike (bor x y) (bor u v) k) (alike (bxor x y) (bxor u v) k)))"},
    [LEMMA_CONGRUENT_SHIFT] = {"congruent_shift", "xujk",
      "(=> (and (<= 0 k) (<= 0 j)) (and (=> (alike x u k) (alike (shl x j) (shl u j) k))"
      " (=> (<= k j) (= (low (shl x j) k) 0))))"},
    [LEMMA_BIT_DIFFERS] = {"bit_differs", "xy",
      "(and (<= 0 (witness x y)) (=> (= (bit x (witness x y)) (bit y (witness x y))) (= x y)))"},
    [LEMMA_BIT_BOUND] = {"bit_bound", "xik",
      "(=> (and (<= 0 k) (<= k i)) (and (=> (fits x k) (= (bit x i) (< x 0)))"
      " (=> (and (= i k) (within x (pow2 k) (* 2 (pow2 k)))) (bit x i))))"},
    [LEMMA_BIT_MASK] = {"bit_mask", "xijk",
      "(=> (and (<= 0 i) (<= 0 j)) (and (=> (= x (- 0 (pow2 j))) (= (bit x i) (<= j i)))"
      " (=> (and (<= j k) (= x (- (pow2 k) (pow2 j)))) (= (bit x i) (within i j k)))))"},
    [LEMMA_BIT_AND] = {"bit_and", "xyi",
      "(=> (<= 0 i) (and (= (bit (band x y) i) (and (bit x i) (bit y i)))"
      " (= (bit (bor x y) i) (or (bit x i) (bit y i))) (= (bit (bxor x y) i) (xor (bit x i) (bit y i)))))"},
    [LEMMA_BIT_LOW] = {"bit_low", "xik",
      "(=> (and (<= 0 i) (<= 0 k)) (and (= (bit (low x k) i) (and (< i k) (bit x i)))"
      " (=> (< 0 k) (= (bit (signed x k) i) (ite (< i k) (bit x i) (bit x (- k 1)))))))"},
    [LEMMA_BIT_SHIFT] = {"bit_shift", "xik",
      "(=> (and (<= 0 i) (<= 0 k)) (and (= (bit (shl x k) i) (and (<= k i) (bit x (- i k))))"
      " (= (bit (shr x k) i) (bit x (+ i k)))))"},
};
// clang-format on

void width_lemma_print(Buffer *out, WidthLemma lemma) {
  buffer_printf(out, "(define-fun %s (", width_lemmas[lemma].name);
  for (const char *parameter = width_lemmas[lemma].parameters; *parameter; parameter++)
    buffer_printf(out, "(%c Int)", *parameter);
  buffer_printf(out, ") Bool %s)\n", width_lemmas[lemma].statement);
}
