// The linear layer against plain loops, in float32 and int8.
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

// What kernels.h promises of the scale, for one row.
double quantisation_step(const float* x, int size) {
  double bound = 0;
  Values pairs((size + 1) / 2), halves(2 * ((size + 15) / 16));
  for (int i = 0; i < size; ++i) {
    const float pair = pairs[i / 2] += std::abs(x[i]);
    const float half = halves[i / 16 * 2 + i / 2 % 2] += std::abs(x[i]);
    bound = std::max<double>({bound, pair, half / 2});
  }
  return bound / 127;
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
        // Rounding errors of up to half a step add like a random walk: this is six deviations.
        double norm = 0;
        for (int j = 0; j < weights.inputs; ++j) norm += std::pow(weights.at(output, j), 2);
        const double noise = 6 * quantisation_step(row, weights.inputs) * std::sqrt(norm / 12);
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
    for (float limit : {1e-20f, 1.0f, 1e37f}) {
      const Values x = random_values(size, limit);
      const int groups = (size + 15) / 16;
      std::vector<uint32_t> words(groups * kGroupRoom, ~0u);
      RowSummary summary;
      kernels.quantise(x.data(), size, 1, size, words.data(), &summary);

      const double step = quantisation_step(x.data(), size);
      REQUIRE(std::abs(summary.scale - step) <= 1e-6 * step);
      const auto* integers = reinterpret_cast<const int8_t*>(words.data());
      int sum = 0;
      for (int i = 0; i < 16 * groups; ++i) {
        REQUIRE(std::abs(integers[i] - (i < size ? x[i] / step : 0)) <= 0.5001);
        sum += integers[i];
      }
      REQUIRE(summary.sum == static_cast<uint32_t>(sum));
    }
  });
}

TEST_CASE("the largest int8 products are exact") {
  // Each has a scale of 1. Halves round up, to the most that a pair (128) or a group (258) can
  // hold.
  const Values patterns[] = {
      {63.5f, 63.5f, 63.5f, 63.5f, 0, 0, 0, 0},
      {127, 0, 0, -127, 0, 0, 0, 0},
      {-127, 0, -64, -63, 0, 0, 0, 0},
      {63.5f, 63.5f, 0, 0, 21.5f, 21.5f, 0, 0, 21.5f, 21.5f, 0, 0, 20.5f, 20.5f, 0, 0}};
  for_each_set_and_size([&](const Kernels& kernels, int size) {
    Weights weights{4, 2 * size};
    weights.scales.assign(4, 1.0f);
    weights.bias.assign(4, 0.0f);
    for (int i = 0; i < 4 * weights.inputs; ++i) {
      const int output = i / weights.inputs;
      weights.integers[i] = (output >> i % 2) & 1 ? 127 : -127;
    }
    const Linear layer = weights.layer(kernels, true);
    for (const Values& pattern : patterns) {
      Values x(weights.inputs), rounded(weights.inputs);
      for (int i = 0; i < weights.inputs; ++i) {
        rounded[i] = std::round(x[i] = pattern[i % pattern.size()]);
      }
      const Values y = outputs_of(layer, x);
      for (int i = 0; i < 4; ++i) REQUIRE(y[i] == weights.expected(rounded.data(), i));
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

}  // namespace
}  // namespace gecor
