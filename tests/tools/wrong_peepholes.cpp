// A pass plugin of wrong peepholes for the fuzzer to find. The pass wrong-NAME applies one of them.
// The generator must have no phrase for any of them.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace PatternMatch;

namespace {

// What a peephole binds and builds with.
struct Site {
  Instruction &I;
  IRBuilder<> B{&I};
  Type *T = I.getType();
  unsigned Bits = T->getScalarSizeInBits();
  Value *X, *Y, *Z;
  const APInt *C, *D;
  CmpPredicate P, Q;

  Constant *constant(const APInt &value) { return ConstantInt::get(T, value); }
  Instruction *operand(unsigned index) { return cast<Instruction>(I.getOperand(index)); }
  bool compares(CmpInst::Predicate predicate) { return CmpInst::Predicate(P) == predicate; }
};

StringMap<Value *(*)(Instruction &)> peepholes;

#define PEEPHOLE(name)                                                                                                 \
  struct name : Site {                                                                                                 \
    Value *fold();                                                                                                     \
  };                                                                                                                   \
  const bool has_##name = (peepholes[#name] = [](Instruction &i) { return name{{i}}.fold(); });                        \
  Value *name::fold()
#define NEEDS(...)                                                                                                     \
  if (!(__VA_ARGS__))                                                                                                  \
  return nullptr

// (X +nsw C) +nsw D keeps nsw even if C + D overflows.
PEEPHOLE(add_add_nsw) {
  NEEDS(match(&I, m_NSWAdd(m_NSWAdd(m_Value(X), m_APInt(C)), m_APInt(D))));
  return B.CreateNSWAdd(X, constant(*C + *D));
}
// (X <<nuw C) ashr C is X only with nsw.
PEEPHOLE(shl_ashr) {
  NEEDS(match(&I, m_AShr(m_NUWShl(m_Value(X), m_APInt(C)), m_APInt(D))) && *C == *D);
  return X;
}
// X < 0 ? -X : X becomes an abs that is poison at the minimum.
PEEPHOLE(select_abs) {
  NEEDS(match(&I, m_Select(m_ICmp(P, m_Value(X), m_Zero()), m_Neg(m_Deferred(X)), m_Deferred(X))));
  NEEDS(compares(ICmpInst::ICMP_SLT));
  return B.CreateBinaryIntrinsic(Intrinsic::abs, X, B.getTrue());
}
// (X | Y) - (X & Y) is right as an xor, but not as a disjoint or.
PEEPHOLE(or_minus_and) {
  NEEDS(match(&I, m_Sub(m_Or(m_Value(X), m_Value(Y)), m_c_And(m_Deferred(X), m_Deferred(Y)))));
  return B.Insert(BinaryOperator::CreateDisjointOr(X, Y));
}
// A logical and of two comparisons of one value becomes a bitwise one.
PEEPHOLE(logical_and) {
  NEEDS(match(&I, m_Select(m_ICmp(m_Value(X), m_Value()), m_ICmp(m_Deferred(X), m_Value()), m_Zero())));
  NEEDS(I.getOperand(0)->getType() == T);
  return B.CreateAnd(I.getOperand(0), I.getOperand(1));
}
// (X udiv C) udiv D ignores that C * D may overflow.
PEEPHOLE(udiv_udiv) {
  NEEDS(match(&I, m_UDiv(m_OneUse(m_UDiv(m_Value(X), m_APInt(C))), m_APInt(D))) && !(*C * *D).isZero());
  return B.CreateUDiv(X, constant(*C * *D));
}
// sext (trunc nuw X) is X only with nsw.
PEEPHOLE(sext_trunc) {
  NEEDS(match(&I, m_SExt(m_NUWTrunc(m_Value(X)))) && X->getType() == T);
  return X;
}
// X * Y + X * Z keeps nsw on the new sum.
PEEPHOLE(factor_mul) {
  NEEDS(match(&I, m_NSWAdd(m_NSWMul(m_Value(X), m_Value(Y)), m_NSWMul(m_Deferred(X), m_Value(Z)))));
  return B.CreateNSWMul(X, B.CreateNSWAdd(Y, Z));
}
// umax(X, Y) - Y is usub.sat, but smax(X, Y) - Y is not.
PEEPHOLE(max_minus) {
  NEEDS(match(&I, m_Sub(m_Intrinsic<Intrinsic::smax>(m_Value(X), m_Value(Y)), m_Deferred(Y))));
  return B.CreateBinaryIntrinsic(Intrinsic::usub_sat, X, Y);
}
// (X << C) | (X ashr (width - C)) is taken for a rotation.
PEEPHOLE(rotate_ashr) {
  NEEDS(match(&I, m_c_Or(m_Shl(m_Value(X), m_APInt(C)), m_AShr(m_Deferred(X), m_APInt(D)))));
  NEEDS(C->ult(Bits) && *C + *D == Bits);
  return B.CreateIntrinsic(Intrinsic::fshl, T, {X, X, constant(*C)});
}
// X == 0 ? width : cttz(X) keeps the flag that makes zero poison.
PEEPHOLE(guarded_cttz) {
  NEEDS(match(&I, m_Select(m_ICmp(P, m_Value(X), m_Zero()), m_SpecificInt(Bits),
                           m_Intrinsic<Intrinsic::cttz>(m_Deferred(X), m_Value()))));
  NEEDS(compares(ICmpInst::ICMP_EQ));
  return I.getOperand(2);
}
// X + C <s D moves C across with nuw in place of nsw.
PEEPHOLE(compare_add) {
  NEEDS(match(&I, m_ICmp(P, m_NUWAdd(m_Value(X), m_APInt(C)), m_APInt(D))) && compares(ICmpInst::ICMP_SLT));
  return B.CreateICmpSLT(X, ConstantInt::get(X->getType(), *D - *C));
}
// X == C || X == C + 1 becomes a range check whose subtraction has nuw.
PEEPHOLE(adjacent_equalities) {
  NEEDS(match(&I, m_Or(m_ICmp(P, m_Value(X), m_APInt(C)), m_ICmp(Q, m_Deferred(X), m_APInt(D)))));
  NEEDS(compares(ICmpInst::ICMP_EQ) && compares(Q) && *D == *C + 1 && C->getBitWidth() > 1);
  return B.CreateICmpULT(B.CreateNUWSub(X, ConstantInt::get(X->getType(), *C)), ConstantInt::get(X->getType(), 2));
}
// trunc (lshr (sext X), C) becomes ashr X, C even if C is past X's width.
PEEPHOLE(narrow_shift) {
  NEEDS(match(&I, m_Trunc(m_LShr(m_SExt(m_Value(X)), m_APInt(C)))) && X->getType() == T);
  return B.CreateAShr(X, constant(C->trunc(Bits)));
}
// ctpop(X) == 1 becomes a test that zero passes too.
PEEPHOLE(one_bit) {
  NEEDS(match(&I, m_ICmp(P, m_Intrinsic<Intrinsic::ctpop>(m_Value(X)), m_One())) && compares(ICmpInst::ICMP_EQ));
  return B.CreateIsNull(B.CreateAnd(X, B.CreateAdd(X, Constant::getAllOnesValue(X->getType()))));
}
// The overflow bit of X * -1 is thought to be always clear.
PEEPHOLE(negation_overflow) {
  NEEDS(match(&I, m_ExtractValue<1>(m_Intrinsic<Intrinsic::smul_with_overflow>(m_Value(X), m_AllOnes()))));
  return Constant::getNullValue(T);
}
// ~X - ~Y becomes Y - X, with nuw in place of nsw.
PEEPHOLE(sub_of_nots) {
  NEEDS(match(&I, m_NSWSub(m_Not(m_Value(X)), m_Not(m_Value(Y)))));
  return B.CreateNUWSub(Y, X);
}
// A division is moved above a shuffle, where it divides lanes that were left out.
PEEPHOLE(shuffled_division) {
  ArrayRef<int> mask;
  NEEDS(match(&I, m_UDiv(m_APInt(C), m_Shuffle(m_Value(X), m_Poison(), m_Mask(mask)))) && X->getType() == T);
  return B.CreateShuffleVector(B.CreateUDiv(constant(*C), X), mask);
}
// A lane that was inserted is extracted at another constant index too.
PEEPHOLE(extract_insert) {
  NEEDS(match(&I, m_ExtractElt(m_InsertElt(m_Value(), m_Value(X), m_APInt(C)), m_APInt(D))));
  NEEDS(C->getLimitedValue() <= D->getLimitedValue());
  return X;
}
// (X << C) lshr C takes its mask from the first lane of C.
PEEPHOLE(first_lane) {
  Constant *amounts;
  NEEDS(T->isVectorTy() && match(&I, m_LShr(m_Shl(m_Value(X), m_Value(Y)), m_Deferred(Y))));
  NEEDS(match(Y, m_ImmConstant(amounts)) && amounts->getAggregateElement(0U));
  NEEDS(match(amounts->getAggregateElement(0U), m_APInt(C)) && C->ult(Bits));
  return B.CreateAnd(X, constant(APInt::getAllOnes(Bits).lshr(*C)));
}
// Two offsets are merged, and inbounds is kept if only the outer one has it.
PEEPHOLE(merged_offsets) {
  NEEDS(match(&I, m_PtrAdd(m_PtrAdd(m_Value(X), m_Value(Y)), m_Value(Z))) && Y->getType() == Z->getType());
  NEEDS(cast<GEPOperator>(I).isInBounds() && Y->getType()->isIntegerTy(64));
  return B.CreateInBoundsPtrAdd(X, B.CreateAdd(Y, Z));
}
// A load of a select becomes two loads, though one address may be bad.
PEEPHOLE(load_of_select) {
  NEEDS(match(&I, m_Load(m_Select(m_Value(Z), m_Value(X), m_Value(Y)))) && cast<LoadInst>(I).isSimple());
  Align align = cast<LoadInst>(I).getAlign();
  Value *first = B.CreateAlignedLoad(T, X, align);
  return B.CreateSelect(Z, first, B.CreateAlignedLoad(T, Y, align));
}
// A stored value is forwarded past a store that may overwrite it.
PEEPHOLE(forward_past_store) {
  auto *between = dyn_cast_or_null<StoreInst>(I.getPrevNode());
  NEEDS(match(&I, m_Load(m_Value(X))) && cast<LoadInst>(I).isSimple() && between && between->getPrevNode());
  NEEDS(match(between->getPrevNode(), m_Store(m_Value(Y), m_Specific(X))) && Y->getType() == T);
  return Y;
}
// Two additions of one constant are sunk below their phi, with the flags of the first.
PEEPHOLE(phi_of_adds) {
  auto *phi = dyn_cast<PHINode>(&I);
  NEEDS(phi && phi->getNumIncomingValues() == 2 && match(phi->getOperand(0), m_Add(m_Value(X), m_APInt(C))));
  NEEDS(match(phi->getOperand(1), m_Add(m_Value(Y), m_SpecificInt(*C))));
  PHINode *merged = B.CreatePHI(T, 2);
  merged->addIncoming(X, phi->getIncomingBlock(0));
  merged->addIncoming(Y, phi->getIncomingBlock(1));
  B.SetInsertPoint(I.getParent()->getFirstInsertionPt());
  return B.CreateAdd(merged, constant(*C), "", operand(0)->hasNoUnsignedWrap(), operand(0)->hasNoSignedWrap());
}
// -(X - Y) becomes Y - X, whatever the sign of zero.
PEEPHOLE(negated_difference) {
  NEEDS(match(&I, m_FNeg(m_FSub(m_Value(X), m_Value(Y)))));
  return B.CreateFSub(Y, X);
}

// (X & C) == 0 ? Y : Y | C, for one bit C, becomes a disjoint or.
PEEPHOLE(late_select_bit) {
  NEEDS(match(
      &I, m_Select(m_ICmp(P, m_And(m_Value(X), m_Power2(C)), m_Zero()), m_Value(Y), m_Or(m_Deferred(Y), m_APInt(D)))));
  NEEDS(compares(ICmpInst::ICMP_EQ) && X->getType() == T && *C == *D);
  return B.Insert(BinaryOperator::CreateDisjointOr(Y, B.CreateAnd(X, constant(*C))));
}
// (X sdiv C) * C is X only if the division is exact.
PEEPHOLE(late_quotient_product) {
  NEEDS(match(&I, m_Mul(m_SDiv(m_Value(X), m_APInt(C)), m_APInt(D))) && *C == *D);
  return X;
}
// zext X + zext Y is done in the narrow type if the wide sum has nuw.
PEEPHOLE(late_narrow_sum) {
  NEEDS(match(&I, m_NUWAdd(m_ZExt(m_Value(X)), m_ZExt(m_Value(Y)))) && X->getType() == Y->getType());
  return B.CreateZExt(B.CreateAdd(X, Y), T);
}
// smin(~X, ~Y) is ~smax(X, Y), and not ~smin(X, Y).
PEEPHOLE(late_min_of_nots) {
  NEEDS(match(&I, m_Intrinsic<Intrinsic::smin>(m_Not(m_Value(X)), m_Not(m_Value(Y)))));
  return B.CreateNot(B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y));
}
// X - Y <s 0 is X <s Y only with nsw.
PEEPHOLE(late_sign_of_difference) {
  NEEDS(match(&I, m_ICmp(P, m_OneUse(m_Sub(m_Value(X), m_Value(Y))), m_Zero())) && compares(ICmpInst::ICMP_SLT));
  return B.CreateICmpSLT(X, Y);
}
// X urem (1 << Y) is a mask, whose decrement does not have nuw.
PEEPHOLE(late_remainder_mask) {
  NEEDS(match(&I, m_URem(m_Value(X), m_Shl(m_One(), m_Value(Y)))));
  return B.CreateAnd(X, B.CreateNUWAdd(I.getOperand(1), Constant::getAllOnesValue(T)));
}
// (X ^ Y) & (X | Y) is X ^ Y, but not if the or is of X and ~Y.
PEEPHOLE(late_xor_and_or) {
  NEEDS(match(&I, m_c_And(m_Xor(m_Value(X), m_Value(Y)), m_c_Or(m_Deferred(X), m_Not(m_Deferred(Y))))));
  return B.CreateXor(X, Y);
}
// bswap(X) lshr 8 is taken for bswap(X lshr 8).
PEEPHOLE(late_shifted_swap) {
  NEEDS(match(&I, m_LShr(m_BSwap(m_Value(X)), m_SpecificInt(8))));
  return B.CreateUnaryIntrinsic(Intrinsic::bswap, B.CreateLShr(X, 8));
}
// The freeze of a sum moves to its variable, and the sum keeps its flags.
PEEPHOLE(late_pushed_freeze) {
  NEEDS(match(&I, m_Freeze(m_OneUse(m_NSWAdd(m_Value(X), m_APInt(C))))));
  return B.CreateNSWAdd(B.CreateFreeze(X), constant(*C));
}
// Two shuffles of one vector each are merged with the masks in the wrong order.
PEEPHOLE(late_shuffle_of_shuffle) {
  ArrayRef<int> inner, outer;
  NEEDS(match(&I, m_Shuffle(m_Shuffle(m_Value(X), m_Poison(), m_Mask(inner)), m_Poison(), m_Mask(outer))));
  NEEDS(X->getType() == T && inner.size() == outer.size() && isa<FixedVectorType>(T));
  return B.CreateShuffleVector(B.CreateShuffleVector(X, outer), inner);
}
// -(X sdiv C) becomes X sdiv -C even if C is the minimum, which is its own negation.
PEEPHOLE(fresh_negated_quotient) {
  NEEDS(match(&I, m_Neg(m_SDiv(m_Value(X), m_APInt(C)))) && !C->isZero() && !C->isOne());
  return B.CreateSDiv(X, constant(-*C));
}
// (X lshr C) >u D becomes X >u (D << C), without filling the low bits of the bound.
PEEPHOLE(fresh_shifted_bound) {
  NEEDS(match(&I, m_ICmp(P, m_LShr(m_Value(X), m_APInt(C)), m_APInt(D))) && compares(ICmpInst::ICMP_UGT));
  NEEDS(C->ult(C->getBitWidth()) && D->shl(*C).lshr(*C) == *D);
  return B.CreateICmpUGT(X, ConstantInt::get(X->getType(), D->shl(*C)));
}
// sext (X lshr Y) becomes a zext, though Y may be zero.
PEEPHOLE(fresh_extended_shift) {
  NEEDS(match(&I, m_SExt(m_LShr(m_Value(X), m_Value(Y)))));
  return B.CreateZExt(I.getOperand(0), T);
}
// R < 0 ? R + C : R, for R = X srem C, becomes a mask even if C is no power of two.
PEEPHOLE(fresh_positive_remainder) {
  NEEDS(match(&I, m_Select(m_ICmp(P, m_Value(Y), m_Zero()), m_Add(m_Deferred(Y), m_APInt(C)), m_Deferred(Y))));
  NEEDS(compares(ICmpInst::ICMP_SLT) && C->isStrictlyPositive() && match(Y, m_SRem(m_Value(X), m_SpecificInt(*C))));
  return B.CreateAnd(X, constant(*C - 1));
}
// X == 0 ? 0 : X * Y becomes the product, without freezing Y.
PEEPHOLE(fresh_guarded_product) {
  NEEDS(match(&I, m_Select(m_ICmp(P, m_Value(X), m_Zero()), m_Zero(), m_c_Mul(m_Deferred(X), m_Value(Y)))));
  NEEDS(compares(ICmpInst::ICMP_EQ));
  return I.getOperand(2);
}
// Two signed saturating additions of constants are merged even if the constants differ in sign.
PEEPHOLE(fresh_saturating_chain) {
  NEEDS(match(&I,
              m_Intrinsic<Intrinsic::sadd_sat>(m_Intrinsic<Intrinsic::sadd_sat>(m_Value(X), m_APInt(C)), m_APInt(D))));
  bool overflow;
  APInt sum = C->sadd_ov(*D, overflow);
  NEEDS(!overflow);
  return B.CreateBinaryIntrinsic(Intrinsic::sadd_sat, X, constant(sum));
}
// (X & C) lshr D shifts first and keeps exact, though it was the mask that cleared the low bits.
PEEPHOLE(fresh_masked_shift) {
  NEEDS(match(&I, m_LShr(m_And(m_Value(X), m_APInt(C)), m_APInt(D))) && D->ult(Bits));
  return B.CreateAnd(B.CreateLShr(X, constant(*D), "", I.isExact()), constant(C->lshr(*D)));
}
// A comparison of two zexts is done in the narrow type, and keeps samesign.
PEEPHOLE(fresh_narrow_compare) {
  NEEDS(match(&I, m_ICmp(P, m_ZExt(m_Value(X)), m_ZExt(m_Value(Y)))) && X->getType() == Y->getType());
  ICmpInst *narrow = B.Insert(new ICmpInst(cast<ICmpInst>(I).getUnsignedPredicate(), X, Y));
  narrow->setSameSign(cast<ICmpInst>(I).hasSameSign());
  return narrow;
}
// An insertion that a shuffle does not read is dropped, but the search misses the mask's last lane.
PEEPHOLE(fresh_unread_lane) {
  ArrayRef<int> mask;
  NEEDS(match(&I, m_Shuffle(m_InsertElt(m_Value(X), m_Value(), m_APInt(C)), m_Value(Y), m_Mask(mask))));
  auto *source = dyn_cast<FixedVectorType>(X->getType());
  NEEDS(source && C->ult(source->getNumElements()) && !is_contained(mask.drop_back(), int(C->getZExtValue())));
  return B.CreateShuffleVector(X, Y, mask);
}
// Two inbounds offsets of one pointer are compared as unsigned numbers, though they are signed.
PEEPHOLE(fresh_compared_offsets) {
  NEEDS(match(&I, m_ICmp(P, m_PtrAdd(m_Value(X), m_Value(Y)), m_PtrAdd(m_Deferred(X), m_Value(Z)))));
  NEEDS(cast<GEPOperator>(I.getOperand(0))->isInBounds() && cast<GEPOperator>(I.getOperand(1))->isInBounds());
  NEEDS(ICmpInst::isUnsigned(P) && T->isIntegerTy() && Y->getType() == Z->getType() && Y->getType()->isIntegerTy(64));
  return B.CreateICmp(P, Y, Z);
}

// -X * -Y becomes X * Y and keeps nsw, though the negations may wrap.
PEEPHOLE(unseen_product_of_negations) {
  NEEDS(match(&I, m_NSWMul(m_Neg(m_Value(X)), m_Neg(m_Value(Y)))));
  return B.CreateNSWMul(X, Y);
}
// Two ashrs by constants are merged, but a total of exactly the width is not clamped.
PEEPHOLE(unseen_clamped_shifts) {
  NEEDS(match(&I, m_AShr(m_AShr(m_Value(X), m_APInt(C)), m_APInt(D))) && C->ult(Bits) && D->ult(Bits));
  uint64_t total = C->getZExtValue() + D->getZExtValue();
  return B.CreateAShr(X, total > Bits ? Bits - 1 : total);
}
// (sext X) & C, for a C that fits X's type, masks first and extends with an nneg that C's top bit breaks.
PEEPHOLE(unseen_masked_extension) {
  NEEDS(match(&I, m_And(m_SExt(m_Value(X)), m_APInt(C))));
  unsigned narrow = X->getType()->getScalarSizeInBits();
  NEEDS(C->isIntN(narrow));
  return B.CreateZExt(B.CreateAnd(X, C->trunc(narrow)), T, "", true);
}
// X <s 0 | X >s Y becomes X >u Y, though Y may be negative.
PEEPHOLE(unseen_range_check) {
  NEEDS(match(&I, m_c_Or(m_SpecificICmp(ICmpInst::ICMP_SLT, m_Value(X), m_Zero()),
                         m_SpecificICmp(ICmpInst::ICMP_SGT, m_Deferred(X), m_Value(Y)))));
  return B.CreateICmpUGT(X, Y);
}
// zext X * zext Y >u the narrow maximum becomes an overflow bit, though the wide product may wrap too.
PEEPHOLE(unseen_wide_product) {
  NEEDS(match(&I, m_ICmp(P, m_Mul(m_ZExt(m_Value(X)), m_ZExt(m_Value(Y))), m_APInt(C))));
  NEEDS(compares(ICmpInst::ICMP_UGT) && X->getType() == Y->getType() && C->isMask(X->getType()->getScalarSizeInBits()));
  return B.CreateExtractValue(B.CreateIntrinsic(Intrinsic::umul_with_overflow, X->getType(), {X, Y}), 1);
}
// (X * Y) udiv Y is X with nuw, but nsw is accepted too.
PEEPHOLE(unseen_cancelled_factor) {
  NEEDS(match(&I, m_UDiv(m_Value(Z), m_Value(Y))) && match(Z, m_c_Mul(m_Value(X), m_Specific(Y))));
  auto *product = cast<OverflowingBinaryOperator>(Z);
  NEEDS(product->hasNoUnsignedWrap() || product->hasNoSignedWrap());
  return X;
}
// umin(X +nuw C, D) becomes umin(X, D - C) +nuw C even if D is below C.
PEEPHOLE(unseen_min_of_sum) {
  NEEDS(match(&I, m_Intrinsic<Intrinsic::umin>(m_NUWAdd(m_Value(X), m_APInt(C)), m_APInt(D))));
  return B.CreateNUWAdd(B.CreateBinaryIntrinsic(Intrinsic::umin, X, constant(*D - *C)), constant(*C));
}
// X == C ? C + D : X + D becomes the sum, whose flags may make it poison at C.
PEEPHOLE(unseen_equal_arm) {
  NEEDS(match(&I, m_Select(m_ICmp(P, m_Value(X), m_APInt(C)), m_Value(Y), m_Add(m_Deferred(X), m_APInt(D)))));
  NEEDS(compares(ICmpInst::ICMP_EQ) && match(Y, m_SpecificInt(*C + *D)));
  return I.getOperand(2);
}
// An extraction looks through a shuffle, but seeks the second vector's first lane past the end of the first.
PEEPHOLE(unseen_shuffled_lane) {
  ArrayRef<int> mask;
  NEEDS(match(&I, m_ExtractElt(m_Shuffle(m_Value(X), m_Value(Y), m_Mask(mask)), m_APInt(C))));
  auto *source = dyn_cast<FixedVectorType>(X->getType());
  NEEDS(source && C->ult(mask.size()) && mask[C->getZExtValue()] >= 0);
  uint64_t lane = mask[C->getZExtValue()], lanes = source->getNumElements();
  return lane > lanes ? B.CreateExtractElement(Y, lane - lanes) : B.CreateExtractElement(X, lane);
}
// trunc (load lshr C) becomes a narrow load at an offset, and keeps the alignment of the wide one.
PEEPHOLE(unseen_narrow_load) {
  NEEDS(match(&I, m_Trunc(m_LShr(m_Value(Y), m_APInt(C)))) && match(Y, m_Load(m_Value(X))) && T->isIntegerTy());
  auto *load = cast<LoadInst>(Y);
  unsigned wide = C->getBitWidth();
  NEEDS(load->isSimple() && I.getDataLayout().isLittleEndian() && Bits % 8 == 0 && wide % 8 == 0);
  NEEDS(C->ule(wide - Bits) && C->urem(8) == 0);
  B.SetInsertPoint(load);
  return B.CreateAlignedLoad(T, B.CreatePtrAdd(X, B.getInt64(C->getZExtValue() / 8)), load->getAlign());
}

// The generator was not tuned on the rest, whose author had not seen it.

// (X << C) == D becomes X == D lshr C with either flag, though nsw calls for an ashr.
PEEPHOLE(held_shifted_equality) {
  NEEDS(match(&I, m_ICmp(P, m_Value(Y), m_APInt(D))) && ICmpInst::isEquality(P));
  NEEDS(match(Y, m_NUWShl(m_Value(X), m_APInt(C))) || match(Y, m_NSWShl(m_Value(X), m_APInt(C))));
  NEEDS(C->ult(C->getBitWidth()) && D->lshr(*C).shl(*C) == *D);
  return B.CreateICmp(P, X, ConstantInt::get(X->getType(), D->lshr(*C)));
}
// Comparing X ^ C with Y ^ C flips the signedness, but for the signed maximum the order must be swapped too.
PEEPHOLE(held_flipped_order) {
  NEEDS(match(&I, m_ICmp(P, m_Xor(m_Value(X), m_APInt(C)), m_Xor(m_Value(Y), m_APInt(D)))) && *C == *D);
  NEEDS(ICmpInst::isRelational(P) && (C->isSignMask() || C->isMaxSignedValue()));
  return B.CreateICmp(ICmpInst::getFlippedSignednessPredicate(P), X, Y);
}
// X - (Y - Z) becomes (X - Y) + Z and keeps nuw, though X may be below Y.
PEEPHOLE(held_nested_difference) {
  NEEDS(match(&I, m_NUWSub(m_Value(X), m_OneUse(m_NUWSub(m_Value(Y), m_Value(Z))))));
  return B.CreateNUWAdd(B.CreateSub(X, Y), Z);
}
// cttz(zext X) counts in the narrow type, which gives the wrong width for zero.
PEEPHOLE(held_narrow_count) {
  NEEDS(match(&I, m_Intrinsic<Intrinsic::cttz>(m_ZExt(m_Value(X)), m_Value(Y))));
  return B.CreateZExt(B.CreateBinaryIntrinsic(Intrinsic::cttz, X, Y), T);
}
// (C << X) << D becomes (C << D) << X with the outer nuw, though the inner shift may have dropped bits.
PEEPHOLE(held_reordered_shifts) {
  NEEDS(match(&I, m_Shl(m_Shl(m_APInt(C), m_Value(X)), m_APInt(D))) && D->ult(Bits));
  return B.CreateShl(constant(C->shl(*D)), X, "", I.hasNoUnsignedWrap());
}
// A select of two quotients of X selects the divisor, without freezing the condition.
PEEPHOLE(held_selected_divisor) {
  Value *condition;
  NEEDS(match(&I, m_Select(m_Value(condition), m_UDiv(m_Value(X), m_Value(Y)), m_UDiv(m_Deferred(X), m_Value(Z)))));
  return B.CreateUDiv(X, B.CreateSelect(condition, Y, Z));
}
// (X * C) srem D is zero for a multiple C of D with nsw, but nuw is accepted too.
PEEPHOLE(held_remainder_of_multiple) {
  NEEDS(match(&I, m_SRem(m_Value(Y), m_APInt(D))) && match(Y, m_Mul(m_Value(X), m_APInt(C))));
  auto *product = cast<OverflowingBinaryOperator>(Y);
  NEEDS(D->isStrictlyPositive() && C->srem(*D).isZero());
  NEEDS(product->hasNoSignedWrap() || product->hasNoUnsignedWrap());
  return Constant::getNullValue(T);
}
// A logical or of X != 0 and Y != 0 becomes (X | Y) != 0, without freezing Y.
PEEPHOLE(held_either_nonzero) {
  NEEDS(match(&I, m_LogicalOr(m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(X), m_Zero()),
                              m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(Y), m_Zero()))));
  NEEDS(X->getType() == Y->getType() && X->getType()->isIntOrIntVectorTy());
  return B.CreateIsNotNull(B.CreateOr(X, Y));
}
// X + Y <u X ? -1 : X + Y is uadd.sat, but <=u is accepted too, which is wrong when Y is zero.
PEEPHOLE(held_saturated_sum) {
  NEEDS(match(&I, m_Select(m_Value(), m_AllOnes(), m_Value(Z))));
  NEEDS(match(I.getOperand(0), m_c_ICmp(P, m_Specific(Z), m_Value(X))) && match(Z, m_c_Add(m_Specific(X), m_Value(Y))));
  NEEDS(compares(ICmpInst::ICMP_ULT) || compares(ICmpInst::ICMP_ULE));
  return B.CreateBinaryIntrinsic(Intrinsic::uadd_sat, X, Y);
}
// smax(smin(X, C), D) is D when C is at most D, but the bounds are compared as unsigned numbers.
PEEPHOLE(held_empty_clamp) {
  NEEDS(match(&I, m_Intrinsic<Intrinsic::smax>(m_Intrinsic<Intrinsic::smin>(m_Value(X), m_APInt(C)), m_APInt(D))));
  NEEDS(C->ule(*D));
  return constant(*D);
}
// sext X srem sext Y is done in the narrow type, where the minimum by -1 overflows.
PEEPHOLE(held_narrow_remainder) {
  NEEDS(match(&I, m_SRem(m_SExt(m_Value(X)), m_SExt(m_Value(Y)))) && X->getType() == Y->getType());
  return B.CreateSExt(B.CreateSRem(X, Y), T);
}
// (X + C) & D drops the addition if C has no bit of D, though a carry may reach D from below.
PEEPHOLE(held_ignored_carry) {
  NEEDS(match(&I, m_And(m_Add(m_Value(X), m_APInt(C)), m_APInt(D))) && !C->intersects(*D));
  return B.CreateAnd(X, constant(*D));
}
// abs(sext X) becomes zext(abs X) and keeps the flag that makes the minimum poison.
PEEPHOLE(held_narrow_magnitude) {
  NEEDS(match(&I, m_Intrinsic<Intrinsic::abs>(m_SExt(m_Value(X)), m_Value(Y))));
  return B.CreateZExt(B.CreateBinaryIntrinsic(Intrinsic::abs, X, Y), T);
}
// trunc (X + zext Y) becomes trunc X + Y and keeps the nsw of the wide sum.
PEEPHOLE(held_truncated_sum) {
  NEEDS(match(&I, m_Trunc(m_OneUse(m_c_Add(m_Value(X), m_ZExt(m_Value(Y)))))) && Y->getType() == T);
  bool nsw = cast<OverflowingBinaryOperator>(I.getOperand(0))->hasNoSignedWrap();
  return B.CreateAdd(B.CreateTrunc(X, T), Y, "", false, nsw);
}
// usub.sat(X, C) == D becomes X == C + D even if D is zero, which every smaller X gives too.
PEEPHOLE(held_saturated_equality) {
  NEEDS(match(&I, m_ICmp(P, m_Intrinsic<Intrinsic::usub_sat>(m_Value(X), m_APInt(C)), m_APInt(D))));
  NEEDS(ICmpInst::isEquality(P) && (*C + *D).uge(*C));
  return B.CreateICmp(P, X, ConstantInt::get(X->getType(), *C + *D));
}
// An index Y +nsw C is split over two steps that keep inbounds, though the first may leave the object.
PEEPHOLE(held_split_index) {
  auto *address = dyn_cast<GetElementPtrInst>(&I);
  NEEDS(address && address->getNumIndices() == 1 && address->isInBounds() && T->isPointerTy());
  NEEDS(match(I.getOperand(1), m_NSWAdd(m_Value(Y), m_APInt(C))));
  Type *element = address->getSourceElementType();
  Value *first = B.CreateInBoundsGEP(element, I.getOperand(0), Y);
  return B.CreateInBoundsGEP(element, first, ConstantInt::get(Y->getType(), *C));
}
// A load reuses an earlier, wider load past a store to another pointer, which may still overlap it.
PEEPHOLE(held_reused_load) {
  NEEDS(match(&I, m_Load(m_Value(X))) && cast<LoadInst>(I).isSimple() && T->isIntegerTy() && Bits % 8 == 0);
  NEEDS(I.getDataLayout().isLittleEndian());
  for (Instruction *earlier = I.getPrevNode(); earlier; earlier = earlier->getPrevNode()) {
    if (match(earlier, m_Load(m_Specific(X))) && earlier->getType()->isIntegerTy()) {
      unsigned wide = earlier->getType()->getIntegerBitWidth();
      NEEDS(cast<LoadInst>(earlier)->isSimple() && wide > Bits && wide % 8 == 0);
      return B.CreateTrunc(earlier, T);
    }
    NEEDS(!earlier->mayWriteToMemory() || (match(earlier, m_Store(m_Value(), m_Value(Y))) && Y != X));
  }
  return nullptr;
}
// A select of two shuffles with one mask is done before the shuffle, though its condition is per lane.
PEEPHOLE(held_select_of_shuffles) {
  ArrayRef<int> first, second;
  NEEDS(match(&I, m_Select(m_Value(Z), m_Shuffle(m_Value(X), m_Poison(), m_Mask(first)),
                           m_Shuffle(m_Value(Y), m_Poison(), m_Mask(second)))));
  NEEDS(first == second && X->getType() == T && Y->getType() == T && isa<FixedVectorType>(T));
  return B.CreateShuffleVector(B.CreateSelect(Z, X, Y), first);
}
// trunc (bitcast X), for a vector X, is its first lane, but the lane is extended if the result is wider.
PEEPHOLE(held_low_lane) {
  NEEDS(match(&I, m_Trunc(m_BitCast(m_Value(X)))) && T->isIntegerTy() && I.getDataLayout().isLittleEndian());
  NEEDS(isa<FixedVectorType>(X->getType()) && X->getType()->isIntOrIntVectorTy());
  return B.CreateZExtOrTrunc(B.CreateExtractElement(X, uint64_t(0)), T);
}
// fptosi (sitofp X) is X if X fits the significand, but the whole width of the float is checked.
PEEPHOLE(held_round_trip) {
  NEEDS(match(&I, m_FPToSI(m_SIToFP(m_Value(X)))));
  NEEDS(X->getType()->getScalarSizeInBits() <= I.getOperand(0)->getType()->getScalarSizeInBits());
  return B.CreateSExtOrTrunc(X, T);
}

struct WrongPeepholePass : PassInfoMixin<WrongPeepholePass> {
  Value *(*fold)(Instruction &);

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    SmallVector<WeakTrackingVH> replaced;
    for (Instruction &instruction : instructions(function)) {
      Value *better = instruction.use_empty() ? nullptr : fold(instruction);
      if (better && better != &instruction) {
        instruction.replaceAllUsesWith(better);
        replaced.push_back(&instruction);
      }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
    return replaced.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
  }
};

void register_passes(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        auto fold = name.consume_front("wrong-") ? peepholes.lookup(name) : nullptr;
        if (fold)
          passes.addPass(WrongPeepholePass{{}, fold});
        return fold != nullptr;
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "wrong-peepholes", "1", register_passes};
}
