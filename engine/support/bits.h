// Integers of 1 to 128 bits. A value is kept zero-extended; its width travels beside it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 Bits;
__extension__ typedef __int128 SignedBits;

enum { MAX_BITS = 128 };

static inline Bits bits_mask(unsigned width) { return width >= MAX_BITS ? ~(Bits)0 : ((Bits)1 << width) - 1; }
static inline Bits bits_signed_max(unsigned width) { return bits_mask(width) >> 1; }
static inline Bits bits_sign(unsigned width) { return bits_signed_max(width) + 1; }
static inline bool bits_negative(Bits value, unsigned width) { return (value & bits_sign(width)) != 0; }
static inline bool bits_power_of_two(Bits value) { return value && !(value & (value - 1)); }

static inline SignedBits bits_signed(Bits value, unsigned width) {
  return (SignedBits)(bits_negative(value, width) ? value | ~bits_mask(width) : value);
}

static inline Bits bits_sext(Bits value, unsigned from, unsigned to) {
  return (Bits)bits_signed(value, from) & bits_mask(to);
}

// The number of bits up to and including the highest one that is set.
static inline unsigned bits_length(Bits value) {
  if (value >> 64)
    return 128 - (unsigned)__builtin_clzll((uint64_t)(value >> 64));
  return value ? 64 - (unsigned)__builtin_clzll((uint64_t)value) : 0;
}

// The narrowest width that holds the value as a signed number.
static inline unsigned bits_signed_length(SignedBits value) {
  return bits_length((Bits)(value < 0 ? ~value : value)) + 1;
}

static inline unsigned bits_trailing_zeros(Bits value) { return value ? bits_length(value & -value) - 1 : MAX_BITS; }
