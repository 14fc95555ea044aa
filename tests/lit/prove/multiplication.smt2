; The facts about products and quotients that the normalizer uses, over the integers and so at every width.
; P and Q stand for powers of two.
; RUN: z3 %s | FileCheck %s
; CHECK-COUNT-7: {{^}}unsat
; CHECK-NOT: {{.}}
(declare-const a Int) (declare-const b Int) (declare-const P Int) (declare-const Q Int)
(declare-const q Int) (declare-const r Int) (declare-const j Int) (declare-const k Int)
(assert (and (> P 0) (> Q 0)))
(define-fun natural ((x Int) (limit Int)) Bool (and (<= 0 x) (< x limit)))
(define-fun signed ((x Int) (half Int)) Bool (and (<= (- half) x) (< x half)))

; The widths of the operands add up to a width that holds the product.
(push) (assert (and (natural a P) (natural b Q) (not (natural (* a b) (* P Q))))) (check-sat) (pop)
(push) (assert (and (signed a P) (signed b Q) (not (signed (* a b) (* 2 P Q))))) (check-sat) (pop)
; Scaling by a power of two adds only its exponent.
(push) (assert (and (signed a P) (not (signed (* a Q) (* P Q))))) (check-sat) (pop)
; The low bits of a product depend only on the low bits of its operands.
(push) (assert (not (= (* (+ a (* j P)) (+ b (* k P))) (+ (* a b) (* P (+ (* a k) (* b j) (* j k P))))))) (check-sat) (pop)
; An unsigned product that does not wrap, with a top bit set in one operand, has 0 or 1 for the other.
(push) (assert (and (>= a P) (>= b 0) (< (* a b) (* 2 P)) (> b 1))) (check-sat) (pop)
; A quotient and a remainder are no larger than the dividend, and only a divisor of 1 leaves it as large.
(push) (assert (and (>= a 0) (> b 0) (= a (+ (* q b) r)) (natural r b) (not (and (<= 0 q a) (<= r a))))) (check-sat) (pop)
(push) (assert (and (> a 0) (> b 1) (= a (+ (* q b) r)) (natural r b) (>= q a))) (check-sat) (pop)
