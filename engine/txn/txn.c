// Restoration points, rollback and commit.
#include "engine/txn/undo.h"

void txn_notify(Txn *txn, TxnEvent event) {
  if (txn->observer.notify && !txn->stopped)
    txn->stopped = !txn->observer.notify(txn->observer.state, &event);
}

void txn_reach(Txn *txn, CoveragePoint point) {
  if (txn->counts && point != COVER_NONE)
    txn->counts->reached[point]++;
}

void txn_begin_rule(Txn *txn, CoveragePoint rule) {
  txn->rule = rule;
  txn_reach(txn, rule);
}

RestorationPoint txn_point(Txn *txn) {
  txn_notify(txn, (TxnEvent){.kind = EVENT_POINT, .point = txn->log.count});
  return txn->log.count;
}

static CoverageSet rules_since(const Txn *txn, RestorationPoint point) {
  CoverageSet rules = 0;
  for (uint32_t i = point; i < txn->log.count; i++)
    rules |= coverage_bit(txn->log.items[i].rule);
  return rules;
}

void txn_rollback(Txn *txn, RestorationPoint point, CoveragePoint decision) {
  if (txn->stopped)
    return;
  REQUIRE(point <= txn->log.count);
  txn_reach(txn, decision);
  if (point == txn->log.count)
    return;
  CoverageSet rules = rules_since(txn, point);
  while (txn->log.count > point)
    txn_undo_last(txn);
  txn_notify(txn, (TxnEvent){.kind = EVENT_ROLLBACK, .point = point, .decision = decision, .rules = rules});
}

bool txn_commit(Txn *txn, CoveragePoint decision, CoverageSet also) {
  if (txn->stopped)
    return false;
  if (decision >= COVER_RULE_COUNT)
    txn_reach(txn, decision);
  if (!txn->log.count)
    return false;
  CoverageSet rules = rules_since(txn, 0) | also;
  VEC_EACH (action, &txn->log)
    if (action->kind == ACTION_REMOVE)
      vec_push(&txn->removed, action->subject);
  txn->log.count = txn->saved.count = 0;
  for (CoverageSet left = rules | coverage_bit(decision); left && txn->counts; left &= left - 1)
    txn->counts->committed[bits_trailing_zeros(left)]++;
  txn_notify(txn, (TxnEvent){.kind = EVENT_COMMIT, .decision = decision, .rules = rules});
  return true;
}

void txn_free_removed(Txn *txn) {
  if (txn->stopped)
    return;
  REQUIRE(!txn->log.count);
  VEC_EACH (v, &txn->removed)
    ir_erase(txn->function, *v);
  txn->removed.count = 0;
}

void txn_free(Txn *txn) {
  vec_free(&txn->log);
  vec_free(&txn->saved);
  vec_free(&txn->removed);
}

void coverage_counts_add(CoverageCounts *total, const CoverageCounts *part) {
  for (CoveragePoint point = 0; point < COVERAGE_POINT_COUNT; point++) {
    total->reached[point] += part->reached[point];
    total->committed[point] += part->committed[point];
  }
}
