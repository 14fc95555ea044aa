// Random actions on the raw transaction, under nested restoration points. All are rolled back, so they need make no
// sense.
#pragma once

#include "engine/txn/txn.h"

void exercise_transaction(Function *f, Observer observer, Plant plant);
