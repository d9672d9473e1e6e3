#include "layers/linear.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

namespace gecor {
namespace {

int round_up(int size, int multiple) { return (size + multiple - 1) / multiple * multiple; }

// Lays out rows as PackedMatrix describes. fill(output, steps) writes one output's steps.
template <typename T, typename Fill>
AlignedVector<T> pack(int outputs, size_t steps, int lanes, int vectors, Fill fill) {
  const int padded = round_up(outputs, lanes);
  AlignedVector<T> packed(padded * steps);
  std::vector<T> row(steps);
  for (int first = 0; first < outputs; first += vectors * lanes) {
    const int width = std::min(vectors * lanes, padded - first);
    for (int i = 0; i < std::min(width, outputs - first); ++i) {
      fill(first + i, row.data());
      for (size_t step = 0; step < steps; ++step)
        packed[first * steps + step * width + i] = row[step];
    }
  }
  return packed;
}

AlignedVector<float> pad(const float* values, int outputs, int lanes) {
  AlignedVector<float> padded(round_up(outputs, lanes));
  if (values) std::copy_n(values, outputs, padded.begin());
  return padded;
}

// The sums of term(weight) over the first halves of some words, and over their second halves.
template <typename Term>
std::array<int, 2> sum_halves(const int8_t* weights, int count, Term term) {
  std::array<int, 2> sums{};
  int i = 0;
  for (; i + kWordInputs <= count; i += kWordInputs) {
    sums[0] += term(weights[i]) + term(weights[i + 1]);
    sums[1] += term(weights[i + 2]) + term(weights[i + 3]);
  }
  for (; i < count; ++i) sums[i / 2 % 2] += term(weights[i]);
  return sums;
}

// How long a half of a group of quantised inputs may be: see Kernels::quantise.
float safe_length(const MatrixView& weights) {
  constexpr int kGroupInputs = kGroupWords * kWordInputs;
  int longest = 1;  // squared
  for (size_t row = 0; row < static_cast<size_t>(weights.rows); ++row) {
    for (int first = 0; first < weights.columns; first += kGroupInputs) {
      const auto [low, high] =
          sum_halves(weights.quantised + row * weights.columns + first,
                     std::min(kGroupInputs, weights.columns - first), [](int w) { return w * w; });
      longest = std::max({longest, low, high});
    }
  }
  constexpr float kRounding = 2.5f;  // The length of half a step in each of 24 inputs.
  return std::min(kLongestHalf, INT16_MAX / std::sqrt(static_cast<float>(longest)) - kRounding);
}

AlignedVector<uint32_t> pack_int8(const MatrixView& weights, int steps, const Kernels& kernels) {
  const int sum_steps = kernels.short_sums ? kGroupWords : steps;
  const int sums = round_up(steps, sum_steps) / sum_steps, sum_inputs = sum_steps * kWordInputs;
  const auto fill = [&](size_t output, uint32_t* words) {
    words[steps + sums - 1] = 0;
    for (int first = 0; first < weights.columns; first += sum_inputs) {
      const int8_t* from = weights.quantised + output * weights.columns + first;
      const int count = std::min(sum_inputs, weights.columns - first);
      const auto [low, high] = sum_halves(from, count, [](int w) { return w; });
      const uint32_t offset = -kernels.input_offset;
      *words++ = kernels.short_sums ? (offset * low & 0xffff) | offset * high << 16
                                    : offset * (low + high);
      std::memcpy(words, from, count);
      words += round_up(count, kWordInputs) / kWordInputs;
    }
  };
  return pack<uint32_t>(weights.rows, steps + sums, kernels.lanes, kernels.int8_vectors, fill);
}

}  // namespace

Linear::Linear(const MatrixView& weights, const float* bias, const Kernels& kernels)
    : kernels_(&kernels),
      inputs_(weights.columns),
      outputs_(weights.rows),
      steps_(weights.values ? inputs_ : round_up(inputs_, kWordInputs) / kWordInputs),
      bias_(pad(bias, outputs_, kernels.lanes)) {
  if (weights.values) {
    values_ =
        pack<float>(outputs_, steps_, kernels.lanes, kFloatVectors, [&](size_t output, float* row) {
          std::copy_n(weights.values + output * inputs_, inputs_, row);
        });
    return;
  }
  input_length_ = safe_length(weights);
  scales_ = pad(weights.scales, outputs_, kernels.lanes);
  words_ = pack_int8(weights, steps_, kernels);
}

Linear Linear::without_bias() const {
  Linear copy = *this;
  std::fill(copy.bias_.begin(), copy.bias_.end(), 0.0f);
  return copy;
}

PackedMatrix Linear::matrix() const {
  const float* values = int8() ? nullptr : values_.data();
  return {outputs_, steps_, values, words_.data(), scales_.data(), bias_.data(), input_length_};
}

void Linear::apply(const float* x, int x_stride, int count, float* y, int y_stride,
                   LinearScratch& scratch) const {
  if (!int8()) return kernels_->multiply(matrix(), x, x_stride, count, y, y_stride);

  const size_t rows = count, words = rows * row_room(inputs_);
  if (scratch.words.size() < words) scratch.words.resize(words);
  if (scratch.gains.size() < rows) scratch.gains.resize(rows);
  kernels_->quantise(x, x_stride, count, inputs_, input_length_, scratch.words.data(),
                     scratch.gains.data());
  kernels_->multiply_int8(matrix(), scratch.words.data(), scratch.gains.data(), count, y, y_stride);
}

}  // namespace gecor
