// Internal to this folder.
#pragma once

#include "engine/txn/txn.h"

void txn_notify(Txn *txn, TxnEvent event);
void txn_undo_last(Txn *txn);
