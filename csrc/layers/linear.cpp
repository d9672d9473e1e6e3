#include "layers/linear.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace gecor {
namespace {

int round_up(int size, int multiple) { return (size + multiple - 1) / multiple * multiple; }

// Lays out element(output, step) as PackedMatrix describes.
template <typename T, typename Element>
AlignedVector<T> pack(int outputs, size_t steps, int lanes, Element element) {
  const int padded = round_up(outputs, lanes);
  AlignedVector<T> packed(padded * steps);
  for (int first = 0; first < outputs; first += kBlockVectors * lanes) {
    const int width = std::min(kBlockVectors * lanes, padded - first);
    const int used = std::min(width, outputs - first);
    for (size_t step = 0; step < steps; ++step) {
      T* to = &packed[first * steps + step * width];
      for (int i = 0; i < used; ++i) to[i] = element(first + i, step);
    }
  }
  return packed;
}

AlignedVector<float> pad(const float* values, int outputs, int lanes) {
  AlignedVector<float> padded(round_up(outputs, lanes));
  if (values) std::copy_n(values, outputs, padded.begin());
  return padded;
}

}  // namespace

Linear::Linear(const MatrixView& weights, const float* bias, const Kernels& kernels)
    : kernels_(&kernels),
      inputs_(weights.columns),
      outputs_(weights.rows),
      steps_(weights.values ? inputs_ : round_up(inputs_, kWordInputs) / kWordInputs),
      bias_(pad(bias, outputs_, kernels.lanes)) {
  const size_t columns = inputs_;
  if (weights.values) {
    values_ = pack<float>(outputs_, steps_, kernels.lanes, [&](size_t output, size_t input) {
      return weights.values[output * columns + input];
    });
    return;
  }
  // Adding 128 to a byte flips its top bit.
  const uint32_t offsets = 0x01010101u * kernels.weight_offset;
  scales_ = pad(weights.scales, outputs_, kernels.lanes);
  words_ = pack<uint32_t>(outputs_, steps_, kernels.lanes, [&](size_t output, size_t step) {
    const size_t input = step * kWordInputs;
    const int8_t* from = weights.quantised + output * columns + input;
    uint32_t word = 0;
    if (columns - input >= kWordInputs) {
      std::memcpy(&word, from, kWordInputs);
    } else {
      std::memcpy(&word, from, columns - input);
    }
    return word ^ offsets;
  });
}

Linear Linear::without_bias() const {
  Linear copy = *this;
  std::fill(copy.bias_.begin(), copy.bias_.end(), 0.0f);
  return copy;
}

void Linear::apply(const float* x, int x_stride, int count, float* y, int y_stride,
                   LinearScratch& scratch) const {
  const PackedMatrix matrix{outputs_,      steps_,         values_.data(),
                            words_.data(), scales_.data(), bias_.data()};
  if (words_.empty()) return kernels_->multiply(matrix, x, x_stride, count, y, y_stride);

  const size_t rows = count,
               words = rows * round_up(steps_, kGroupWords) / kGroupWords * kGroupRoom;
  if (scratch.words.size() < words) scratch.words.resize(words);
  if (scratch.summaries.size() < rows) scratch.summaries.resize(rows);
  kernels_->quantise(x, x_stride, count, inputs_, scratch.words.data(), scratch.summaries.data());
  kernels_->multiply_int8(matrix, scratch.words.data(), scratch.summaries.data(), count, y,
                          y_stride);
}

}  // namespace gecor
