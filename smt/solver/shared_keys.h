// A map from byte strings to numbers that forked workers share, so that each lemma is proved once in a run.
// Entries are only added, and only while there is room.
#pragma once

#include "engine/support/buffer.h"

typedef struct SharedKeys SharedKeys;

SharedKeys *shared_keys_new(void); // NULL if a limit forbids it
void shared_keys_free(SharedKeys *keys);
uint32_t shared_keys_get(const SharedKeys *keys, const Buffer *key); // 0 when absent
void shared_keys_put(SharedKeys *keys, const Buffer *key, uint32_t value);
