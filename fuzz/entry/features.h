#pragma once

#include <stdint.h>

void note_feature(uint32_t feature);
