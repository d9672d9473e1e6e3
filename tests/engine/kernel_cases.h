// The instruction sets, sizes and numbers that the tests of the kernels share.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "kernels/instruction_sets.h"
#include "kernels/kernels.h"

namespace gecor {

using Values = std::vector<float>;

constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kHuge = std::numeric_limits<float>::max();
constexpr float kExtremes[] = {kNan, kInf, -kInf, kHuge, -kHuge, 1e-42f, 0.0f};

// On each side of every vector and block width.
constexpr int kSizes[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 50, 64, 65, 128, 150, 257};

inline std::vector<const Kernels*> kernels_under_test() {
#ifdef GECOR_SIMULATE_X86
  return {&kPortableKernels, &kAvxVnniKernels, &kAvx512Kernels, &kAvx512VnniKernels};
#else
  return supported_kernels();
#endif
}

template <typename Body>
void for_each_set_and_size(Body body) {
  for (const Kernels* kernels : kernels_under_test()) {
    for (int size : kSizes) {
      INFO(std::string(kernels->name), ", size ", size);
      body(*kernels, size);
    }
  }
}

inline std::mt19937 generator(1);

// No spare capacity, so that AddressSanitizer sees any access past the end.
inline Values random_values(int size, float limit = 1) {
  Values values(size);
  for (float& value : values) value = std::uniform_real_distribution(-limit, limit)(generator);
  return values;
}

inline std::vector<int8_t> random_int8(int size) {
  std::vector<int8_t> values(size);
  for (int8_t& value : values) value = std::uniform_int_distribution(-127, 127)(generator);
  return values;
}

inline Values random_rows(int count, int size, int stride, float limit = 1) {
  Values rows = random_values((count - 1) * stride + size, limit);
  // NaN between the rows spoils the result of any kernel that uses the gaps.
  for (int i = 0; i + 1 < count; ++i) std::fill_n(&rows[i * stride + size], stride - size, kNan);
  return rows;
}

inline bool same_bits(const float* a, const float* b, int size) {
  return std::memcmp(a, b, size * sizeof(float)) == 0;
}

}  // namespace gecor
