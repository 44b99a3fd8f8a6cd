#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/vec2.hpp>
#include <numbers>

#include "core/hash.h"
#include "core/portable.h"

/// Stateless, branchless random numbers and trigonometry, so that any row can be computed independently.
namespace nearglow {

/// A scene's time in fixed point. Integers wrap exactly, so a rotation by a whole number of 2^-32 turns per
/// tick is as smooth after a month as after a second.
inline std::uint32_t ticks_at(double seconds) {
  constexpr double ticks_per_second = 4096;
  return static_cast<std::uint32_t>(std::fmod(seconds * ticks_per_second, 0x1p32));
}

/// The `index`th random number of `stream`.
NEARGLOW_PORTABLE std::uint32_t random_bits(std::uint32_t stream, std::uint64_t index) {
  // Each stream mixes in the high bits differently, so rows 2^32 apart do not repeat on every axis at once.
  const auto high = static_cast<std::uint32_t>(index >> 32);
  return hash32(static_cast<std::uint32_t>(index) + stream + high * (stream | 1));
}

NEARGLOW_PORTABLE unsigned bits_set_in(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return std::popcount(word);
#endif
}

/// `a * b + c`. The build turns contraction off so that the engines agree, but scenes need not agree in their
/// last digits, and on a GPU they are bound by their arithmetic.
NEARGLOW_PORTABLE float mad(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

/// A square root that may be wrong in its last bit.
NEARGLOW_PORTABLE float fast_sqrt(float x) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return std::sqrt(x);
#endif
}

/// Maps the top 24 bits to [0, 1).
NEARGLOW_PORTABLE float unit_fraction(std::uint32_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
}

/// (cos, sin) of an angle of a few turns at most, to about five digits.
NEARGLOW_PORTABLE glm::vec2 direction(float turns) {
  constexpr float pi = std::numbers::pi_v<float>;
#ifdef __CUDA_ARCH__
  return {__cosf(2 * pi * turns), __sinf(2 * pi * turns)};
#else
  // A libm call would prevent auto-vectorisation. Instead, round away whole turns, evaluate Taylor series for
  // half the angle, and apply the double-angle formulas.
  constexpr float rounder = 0x1.8p23F;
  const float half = pi * (turns - ((turns + rounder) - rounder));
  const float h2 = half * half;
  const float sin =
      half * (1 + h2 * (-1.F / 6 + h2 * (1.F / 120 + h2 * (-1.F / 5040 + h2 * (1.F / 362880)))));
  const float cos =
      1 + h2 * (-1.F / 2 + h2 * (1.F / 24 + h2 * (-1.F / 720 + h2 * (1.F / 40320 + h2 * (-1.F / 3628800)))));
  return {cos * cos - sin * sin, 2 * sin * cos};
#endif
}

}  // namespace nearglow
