// A campaign as one HTML page, which needs no other file.
#pragma once

#include "fuzz/campaign/store.h"

bool print_page(Buffer *out, const Store *store, Error *error);
