// A campaign as one HTML page, with no script and no other file.
#pragma once

#include "fuzz/campaign/store.h"

bool print_page(Buffer *out, const Store *store, Error *error);
