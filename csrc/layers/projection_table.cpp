#include "layers/projection_table.h"

namespace gecor {

// On the numbers' bits, which the compiler vectorises, and which are defined for NaN too.
float Int8ProjectionTable::round_to_int8(const float* row, size_t size, int8_t* bytes) {
  const auto bits = [](float x) { return __builtin_bit_cast(int32_t, x); };
  int32_t largest = bits(1e-30f);
  for (size_t i = 0; i < size; ++i) largest = std::max(largest, bits(row[i]) & INT32_MAX);
  const float scale = __builtin_bit_cast(float, largest) / 127, gain = 1 / scale;
  constexpr float kRounder = 0x1.8p23f;  // Adding it leaves the nearest integer in the low bits.
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<int8_t>(bits(row[i] * gain + kRounder));
  return scale;
}

}  // namespace gecor
