// The linear layer, and the GRU that is built on it, against plain loops, in float32 and int8.
#include "layers/linear.h"

#include <algorithm>
#include <cmath>

#include "kernel_cases.h"

namespace gecor {
namespace {

// Random weights in both number types, which stand for the same matrix.
struct Weights {
  int outputs;
  int inputs;
  std::vector<int8_t> integers = random_int8(outputs * inputs);
  Values scales = random_values(outputs, 0.01f);
  Values bias = random_values(outputs);

  float at(int output, int input) const {
    return scales[output] * integers[output * inputs + input];
  }

  Linear layer(const Kernels& kernels, bool int8) const {
    if (int8) {
      return {{outputs, inputs, nullptr, integers.data(), scales.data()}, bias.data(), kernels};
    }
    Values values(outputs * inputs);
    for (int i = 0; i < outputs * inputs; ++i) values[i] = at(i / inputs, i % inputs);
    return {{outputs, inputs, values.data()}, bias.data(), kernels};
  }

  double expected(const float* x, int output) const {
    double sum = bias[output];
    for (int i = 0; i < inputs; ++i) sum += double{at(output, i)} * x[i];
    return sum;
  }
};

// One scratch serves every shape, as in the engine, so stale contents would show.
LinearScratch scratch;

Values outputs_of(const Linear& layer, const Values& x) {
  const int count = x.size() / layer.inputs();
  Values y(count * layer.outputs());
  layer.apply(x.data(), layer.inputs(), count, y.data(), layer.outputs(), scratch);
  return y;
}

// Every size as the outputs, and as the inputs.
template <typename Body>
void for_each_set_and_shape(Body body) {
  for_each_set_and_size([&](const Kernels& kernels, int size) {
    body(kernels, Weights{size, 21});
    body(kernels, Weights{37, size});
  });
}

// Of any group of a row, as kernels.h describes.
template <typename Number>
double longest_half(const Number* x, int size) {
  std::vector<double> squares(2 * ((size + 47) / 48));
  for (int i = 0; i < size; ++i) squares[i / 48 * 2 + i / 2 % 2] += std::pow(x[i], 2);
  return std::sqrt(*std::max_element(squares.begin(), squares.end()));
}

// Rounding errors of up to half a step add like a random walk: this is six deviations. No weights
// bring the length of a half under 50.
double rounding_noise(const Weights& weights, int output, double longest) {
  double norm = 0;
  for (int j = 0; j < weights.inputs; ++j) norm += std::pow(weights.at(output, j), 2);
  return 6 * longest / 50 * std::sqrt(norm / 12);
}

// A quantised row, without its offset.
std::vector<int> integers_of(const Kernels& kernels, const uint32_t* words, int size) {
  std::vector<int> integers(size);
  for (int i = 0; i < size; ++i) {
    const uint8_t byte = reinterpret_cast<const uint8_t*>(words)[i];
    integers[i] = static_cast<int8_t>(byte - kernels.input_offset);
  }
  return integers;
}

TEST_CASE("products match a plain loop and leave the gaps between rows alone") {
  for_each_set_and_shape([](const Kernels& kernels, const Weights& weights) {
    const int count = 7, x_stride = weights.inputs + 3, y_stride = weights.outputs + 2;
    const Values x = random_rows(count, weights.inputs, x_stride);
    for (bool int8 : {false, true}) {
      Values y = random_rows(count, weights.outputs, y_stride);
      weights.layer(kernels, int8).apply(x.data(), x_stride, count, y.data(), y_stride, scratch);
      for (int i = 0; i < static_cast<int>(y.size()); ++i) {
        const float* row = &x[i / y_stride * x_stride];
        const int output = i % y_stride;
        if (output >= weights.outputs) {
          REQUIRE(std::isnan(y[i]));
          continue;
        }
        const double noise = rounding_noise(weights, output, longest_half(row, weights.inputs));
        REQUIRE(std::abs(y[i] - weights.expected(row, output)) <= 2e-5 + (int8 ? noise : 0));
      }
    }
  });
}

TEST_CASE("a row gives the same bits among any number of rows") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    const Weights weights{size, 21};
    const Values x = random_values(13 * weights.inputs);
    for (bool int8 : {false, true}) {
      const Linear layer = weights.layer(kernels, int8);
      const Values all = outputs_of(layer, x);
      for (int count = 1; count < 13; ++count) {
        const Values last = outputs_of(layer, Values(x.end() - count * weights.inputs, x.end()));
        REQUIRE(same_bits(last.data(), &all[all.size() - last.size()], last.size()));
      }
    }
  });
}

TEST_CASE("quantising rounds to the nearest step") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (float limit : {1e-10f, 1.0f, 1e17f}) {
      const Values x = random_values(size, limit);
      std::vector<uint32_t> words(row_room(size));
      float gain;
      kernels.quantise(x.data(), size, 1, size, 70, words.data(), &gain);

      // An input and the gain each keep 12 bits.
      REQUIRE(std::abs(gain * longest_half(x.data(), size) - 70) <= 70.0 / 2048);
      const std::vector<int> integers = integers_of(kernels, words.data(), size);
      for (int i = 0; i < size; ++i) {
        REQUIRE(std::abs(integers[i] - x[i] * gain) <= 0.5 + 70.0 / 2048);
      }
    }
  });
}

TEST_CASE("the largest int8 products are exact") {
  // A sum is largest where the inputs lie along the weights, so each row of them is an input too.
  for_each_set_and_size([&](const Kernels& kernels, int size) {
    for (int used : {1, 2, 8, 22, 24, 48}) {  // of each group's weights, which sets their length
      Weights weights{4, size};
      weights.scales.assign(4, 1.0f);
      weights.bias.assign(4, 0.0f);
      for (int i = 0; i < 4 * size; ++i) {
        const int output = i / size, input = i % size;
        weights.integers[i] = input % 48 >= used ? 0 : (output >> input % 2) & 1 ? 127 : -127;
      }
      const Linear layer = weights.layer(kernels, true);
      for (int row = 0; row < 4; ++row) {
        const Values x(&weights.integers[row * size], &weights.integers[row * size] + size);
        std::vector<uint32_t> words(row_room(size));
        float gain, y[4];
        kernels.quantise(x.data(), size, 1, size, layer.matrix().input_length, words.data(), &gain);
        gain = 1;
        kernels.multiply_int8(layer.matrix(), words.data(), &gain, 1, y, 4);
        const std::vector<int> integers = integers_of(kernels, words.data(), size);
        REQUIRE(longest_half(integers.data(), size) > 47);
        const Values rounded(integers.begin(), integers.end());
        for (int i = 0; i < 4; ++i) REQUIRE(y[i] == weights.expected(rounded.data(), i));
      }
    }
  });
}

TEST_CASE("int8 sums are the same on every instruction set") {
  for_each_set_and_shape([](const Kernels& kernels, const Weights& weights) {
    // Without a bias there is no last addition for some sets to fuse and others not.
    const MatrixView view{weights.outputs, weights.inputs, nullptr, weights.integers.data(),
                          weights.scales.data()};
    const Values x = random_values(7 * weights.inputs);
    REQUIRE(outputs_of({view, nullptr, kernels}, x) ==
            outputs_of({view, nullptr, kPortableKernels}, x));
  });
}

TEST_CASE("an extreme input affects only its own row") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    const Weights weights{5, size};
    for (bool int8 : {false, true}) {
      const Linear layer = weights.layer(kernels, int8);
      const Values x = random_values(2 * size), usual = outputs_of(layer, x);
      for (float extreme : kExtremes) {
        for (int first : {0, size - 1}) {
          Values changed = x;
          std::fill(&changed[first], &changed[size], extreme);
          const Values y = outputs_of(layer, changed);
          REQUIRE(same_bits(&y[5], &usual[5], 5));
          if (!std::isfinite(extreme)) REQUIRE(!std::isfinite(y[0]));
          if (first == 0 && std::abs(extreme) < 1) REQUIRE(same_bits(&y[0], &weights.bias[0], 5));
        }
      }
    }
  });
}

// Checks each state against one plain step from the state before it.
void check_gru_sequence(const Kernels& kernels, const Weights& weights, bool int8, int step,
                        const Values& loudness) {
  const int size = weights.inputs, count = loudness.size(), first = step > 0 ? 0 : count - 1;
  const int input_stride = 3 * size + 1, state_stride = size + 2;
  Values inputs = random_rows(count, 3 * size, input_stride);
  for (int i = 0; i < static_cast<int>(inputs.size()); ++i) inputs[i] *= loudness[i / input_stride];
  Values states = random_rows(count, size, state_stride), recurrent(3 * size), last(size);
  std::vector<uint32_t> words(row_room(size));
  kernels.gru_sequence(
      weights.layer(kernels, int8).matrix(),
      {count, &inputs[first * input_stride], step * input_stride, &states[first * state_stride],
       step * state_stride, recurrent.data(), words.data()});

  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  double longest = 0;
  for (int row = first; row >= 0 && row < count; row += step) {
    const float *x = &inputs[row * input_stride], *state = &states[row * state_stride];
    longest = std::max(longest, longest_half(last.data(), size));
    for (int i = 0; i < size; ++i) {
      const auto h = [&](int gate) { return weights.expected(last.data(), gate * size + i); };
      const auto noise = [&](int gate) {
        return rounding_noise(weights, gate * size + i, longest);
      };
      const double z = sigmoid(x[i] + h(0)), r = sigmoid(x[size + i] + h(1));
      const double expected = z * last[i] + (1 - z) * std::tanh(x[2 * size + i] + r * h(2));
      const double rounding = noise(0) / 2 + noise(1) * std::abs(h(2)) / 4 + noise(2);
      REQUIRE(std::abs(state[i] - expected) <= (int8 ? 2e-4 + rounding : 2e-5));
    }
    last.assign(state, state + size);
    if (row < count - 1) REQUIRE(std::isnan(state[size]));
  }
}

TEST_CASE("a gru follows the keras equations in both directions as its states grow") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    if (size > 128) return;
    Weights weights{3 * size, size};
    for (float& scale : weights.scales) scale /= 4;
    for (float& bias : weights.bias) bias /= 100;
    for (bool int8 : {false, true}) {
      for (int step : {1, -1})
        check_gru_sequence(kernels, weights, int8, step, {0.01f, 1, 9, 1e30f, 1});
    }
  });
}

TEST_CASE("the gates of an int8 gru are accurate everywhere") {
  for (const Kernels* kernels : kernels_under_test()) {
    INFO(std::string(kernels->name));
    Weights weights{3 * 17, 17};
    weights.scales.assign(3 * 17, 0.0f);  // Nothing is then lost to rounding.
    for (float loudness : {1.0f, 4.0f, 12.0f}) {
      check_gru_sequence(*kernels, weights, true, 1, Values(100, loudness));
    }
  }
}

}  // namespace
}  // namespace gecor
