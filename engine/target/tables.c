// The facts, for the default CPU of each target.
#include "engine/target/target.h"

#define X86_64_LAYOUT "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
#define X86_SCALES (SCALE_ONE | SCALE_TWO | SCALE_FOUR_EIGHT)
#define X86_ADDRESSES                                                                                                  \
  {                                                                                                                    \
    {                                                                                                                  \
      .min_offset = INT32_MIN, .max_offset = INT32_MAX, .offset_alone = true, .offset_with_index = true,               \
      .scales_with_base = X86_SCALES, .scales_without_base = X86_SCALES | SCALE_THREE_FIVE_NINE                        \
    }                                                                                                                  \
  }
#define X86_DAG                                                                                                        \
  {.promoted_bits = 32,                                                                                                \
   .widths = 16,                                                                                                       \
   .constant_mul_widths = 8,                                                                                           \
   .in_register_widths = 8 | 16,                                                                                       \
   .keeps_memory_operands = true}

// A new target goes last, since a stored fuzzer input names its target by its place here.
const Target targets[] = {
    {
        .name = "x86_64",
        .triple = "x86_64-unknown-linux-gnu",
        .data_layout = X86_64_LAYOUT,
        .architectures = "x86_64\tamd64",
        .pointer_bits = 64,
        .legal_widths = 8 | 16 | 32 | 64,
        .any_truncate_free = true,
        .free_zext = {32, 64},
        .promotes_for_loads = true,
        .globals = GLOBALS_DSO_LOCAL,
        .max_global_offset = (1 << 24) - 1,
        .addresses = X86_ADDRESSES,
        .dag = X86_DAG,
    },
    {
        .name = "i386",
        .triple = "i386-unknown-linux-gnu",
        .data_layout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128",
        .architectures = "i386\ti486\ti586\ti686\tx86-",
        .pointer_bits = 32,
        .legal_widths = 8 | 16 | 32,
        .any_truncate_free = true,
        .promotes_for_loads = true,
        .globals = GLOBALS_ANY,
        .max_global_offset = INT32_MAX,
        .addresses = X86_ADDRESSES,
        .dag = X86_DAG,
    },
    {
        .name = "aarch64",
        .triple = "aarch64-unknown-linux-gnu",
        .data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
        .architectures = "aarch64\tarm64",
        .pointer_bits = 64,
        .legal_widths = 32 | 64,
        .any_truncate_free = true,
        .free_zext = {32, 64},
        .exts_free_by_use = true,
        .promotes_for_loads = true,
        .promotes_addresses = true,
        .addresses = {{.min_offset = -256,
                       .max_offset = 255,
                       .max_scaled_offset = 4095,
                       .scales_with_base = SCALE_ONE | SCALE_ACCESS_SIZE,
                       .scales_without_base = SCALE_TWO}},
    },
    {
        .name = "armv7",
        .triple = "armv7-unknown-linux-gnueabihf",
        .data_layout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
        .architectures = "armv\tarm-\tarmeb\tthumb",
        .pointer_bits = 32,
        .legal_widths = 32,
        .free_truncate = {64, 32},
        .addresses =
            {
                {.widths = 1 | 8 | 32,
                 .min_offset = -4095,
                 .max_offset = 4095,
                 .offset_alone = true,
                 .scales_with_base = SCALE_SHIFTED,
                 .scales_without_base = SCALE_SHIFTED},
                {.widths = 16,
                 .min_offset = -255,
                 .max_offset = 255,
                 .offset_alone = true,
                 .scales_with_base = SCALE_ONE | SCALE_MINUS_ONE,
                 .scales_without_base = SCALE_TWO},
                {.widths = 64, .scales_with_base = SCALE_ONE | SCALE_MINUS_ONE, .scales_without_base = SCALE_TWO},
                {.widths = 0},
            },
        .store_extract = {.needs_features = FEATURE_NEON,
                          .vector_widths = 64 | 128,
                          .lane_widths = 8 | 16 | 32,
                          .extract_cost = 3,
                          .scalar_cost = 1,
                          .vector_cost = 1,
                          .shift_cost = 2,
                          .wide_mul_cost = 2},
    },
    {
        .name = "riscv64",
        .triple = "riscv64-unknown-linux-gnu",
        .data_layout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
        .architectures = "riscv64",
        .pointer_bits = 64,
        .legal_widths = 64,
        .mul_needs_features = FEATURE_MUL,
        .no_bool_load_to = 32 | 64,
        .promotes_for_loads = true,
        .promotes_addresses = true,
        .addresses = {{.min_offset = -2048, .max_offset = 2047, .offset_alone = true}},
    },
    {
        // No real target promotes a load on its own, or lacks an in-register extension. This one reaches those rules.
        .name = "synthetic",
        .is_synthetic = true,
        .triple = "x86_64-widen-none",
        .data_layout = X86_64_LAYOUT,
        .architectures = "",
        .pointer_bits = 64,
        .legal_widths = 8 | 16 | 32 | 64,
        .any_truncate_free = true,
        .addresses =
            {{.min_offset = -128, .max_offset = 127, .offset_with_index = true, .scales_with_base = SCALE_SHIFTED}},
        .dag = {.promoted_bits = 32, .widths = 8 | 16, .load_widths = 8 | 16, .in_register_widths = 16},
    },
};

const unsigned target_count = COUNT_OF(targets);
_Static_assert(COUNT_OF(targets) <= MAX_TARGETS, "raise MAX_TARGETS");
