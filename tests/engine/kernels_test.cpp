// Each kernel against a plain loop in double precision.
#include <algorithm>
#include <cmath>

#include "kernel_cases.h"

namespace gecor {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

void check_softmax(const Kernels& kernels, const Values& scores) {
  const double peak = *std::max_element(scores.begin(), scores.end());
  double sum = 0;
  for (float score : scores) sum += std::exp(score - peak);

  Values probabilities = scores;
  const float log_sum = kernels.softmax(probabilities.data(), scores.size());
  REQUIRE(std::abs(log_sum - (peak + std::log(sum))) <= 1e-6 + 1e-7 * std::abs(peak));
  for (size_t i = 0; i < scores.size(); ++i) {
    const double expected = std::exp(scores[i] - peak) / sum;
    REQUIRE(std::abs(probabilities[i] - expected) <= 2e-6 * expected + 1e-34);
    if (scores[i] == -kInf) REQUIRE(probabilities[i] == 0);
  }
}

TEST_CASE("gru gates follow the keras equations in place or not") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (float limit : {3.0f, 1e30f}) {
      const Values x = random_values(3 * size, limit), h = random_values(3 * size, 3);
      Values state = random_values(size), next(size);
      kernels.gru_gates(x.data(), Values(h).data(), state.data(), size, next.data());
      for (int i = 0; i < size; ++i) {
        const double z = sigmoid(double{x[i]} + h[i]);
        const double r = sigmoid(double{x[size + i]} + h[size + i]);
        const double candidate = std::tanh(x[2 * size + i] + r * h[2 * size + i]);
        REQUIRE(std::abs(next[i] - (z * state[i] + (1 - z) * candidate)) <= 1.5e-6);
      }
      kernels.gru_gates(x.data(), Values(h).data(), state.data(), size, state.data());
      REQUIRE(state == next);
    }
  });
}

TEST_CASE("scores match plain sums and ignore the other rows") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (int count : {1, 4, 11}) {
      const int stride = size + 3;
      const Values keys = random_rows(count, size, stride);
      const Values query = random_values(size), v = random_values(size);
      Values dot(count), additive(count);
      kernels.dot_scores(keys.data(), stride, count, query.data(), size, dot.data());
      kernels.additive_scores(keys.data(), stride, count, query.data(), v.data(), size,
                              additive.data());
      for (int i = 0; i < count; ++i) {
        const float* key = &keys[i * stride];
        double expected_dot = 0, expected_additive = 0;
        for (int j = 0; j < size; ++j) {
          expected_dot += double{key[j]} * query[j];
          expected_additive += v[j] * std::tanh(double{key[j]} + query[j]);
        }
        REQUIRE(std::abs(dot[i] - expected_dot) <= 1e-5);
        REQUIRE(std::abs(additive[i] - expected_additive) <= 1e-5);

        float alone;
        kernels.dot_scores(key, stride, 1, query.data(), size, &alone);
        REQUIRE(alone == dot[i]);
        kernels.additive_scores(key, stride, 1, query.data(), v.data(), size, &alone);
        REQUIRE(alone == additive[i]);
      }
    }
  });
}

TEST_CASE("weighted sum matches a plain sum") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (int count : {1, 2, 21}) {
      const int stride = size + 3;
      const Values values = random_rows(count, size, stride), weights = random_values(count);
      Values sum(size, kNan);
      kernels.weighted_sum(values.data(), stride, count, weights.data(), size, sum.data());
      for (int j = 0; j < size; ++j) {
        double expected = 0;
        for (int i = 0; i < count; ++i) expected += double{weights[i]} * values[i * stride + j];
        REQUIRE(std::abs(sum[j] - expected) <= 3e-6);
      }
    }
  });
}

TEST_CASE("softmax matches plain exponentials at any offset") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (float offset : {0.0f, -1000.0f, 1000.0f}) {
      Values scores = random_values(size, 8);
      for (float& score : scores) score += offset;
      check_softmax(kernels, scores);
    }
    check_softmax(kernels, random_values(size, 1e38f));
  });
}

TEST_CASE("softmax keeps the relative accuracy of small probabilities") {
  for (const Kernels* kernels : kernels_under_test()) {
    INFO(std::string(kernels->name));
    for (float score = 0; score > -110; score -= 0.037f) check_softmax(*kernels, {score, 0});
  }
}

TEST_CASE("softmax gives masked scores exactly zero") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    Values scores = random_values(size, 8);
    for (int i = 1; i < size; i += 2) scores[i] = -kInf;
    check_softmax(kernels, scores);
    scores.assign(size, -kInf);
    scores.back() = -3;
    check_softmax(kernels, scores);
  });
}

TEST_CASE("tanh is accurate everywhere") {
  Values inputs = {kInf, -kInf, kHuge, -kHuge, 1e-42f, 0};
  for (float x = -12; x < 12; x += 0.001f) inputs.push_back(x);
  for_each_set_and_size([&](const Kernels& kernels, int size) {
    const Values x = size == kSizes[0] ? inputs : random_values(size, 4);
    Values y = x;
    kernels.tanh(y.data(), y.size());
    for (size_t i = 0; i < x.size(); ++i) REQUIRE(std::abs(y[i] - std::tanh(double{x[i]})) <= 5e-7);
  });
}

TEST_CASE("rows are added once to each element") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    const Values start = random_values(size), row = random_values(size);
    const std::vector<int8_t> integers = random_int8(size);
    Values sum = start, scaled_sum = start;
    kernels.add(row.data(), size, sum.data());
    kernels.add_int8(integers.data(), 0.01f, size, scaled_sum.data());
    for (int i = 0; i < size; ++i) {
      REQUIRE(sum[i] == start[i] + row[i]);
      REQUIRE(std::abs(scaled_sum[i] - (start[i] + 0.01 * integers[i])) <= 3e-7);
    }
  });
}

TEST_CASE("several rows are summed in order") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    const Values a = random_values(size), b = random_values(size), c = random_values(size);
    const float* rows[] = {a.data(), b.data(), c.data(), a.data()};
    Values sum(size, kNan);
    kernels.sum_rows(rows, 4, size, sum.data());
    for (int i = 0; i < size; ++i) REQUIRE(sum[i] == a[i] + b[i] + c[i] + a[i]);
  });
}

TEST_CASE("argmax finds the first of equal values") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (float peak : {-5.0f, 0.0f, kInf}) {
      Values values = random_values(size);
      for (float& value : values) value -= 10;
      for (int first = size - 1; first >= 0; --first) {
        values[first] = peak;
        REQUIRE(kernels.argmax(values.data(), size) == first);
      }
    }
  });
}

TEST_CASE("argmax passes over nan and always gives a valid index") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (float extreme : kExtremes)
      REQUIRE(kernels.argmax(Values(size, extreme).data(), size) == 0);
    Values values(size, kNan);
    values[size / 2] = -kInf;
    REQUIRE(kernels.argmax(values.data(), size) == size / 2);
  });
}

TEST_CASE("an extreme value reaches only the results that depend on it") {
  for_each_set_and_size([](const Kernels& kernels, int size) {
    for (float extreme : kExtremes) {
      const Values ones(3 * size, 1.0f);
      Values rows(3 * size, 0.0f), out(size), scores(3);
      rows[size / 2] = extreme;

      kernels.dot_scores(rows.data(), size, 3, ones.data(), size, scores.data());
      REQUIRE((std::isnan(extreme) ? std::isnan(scores[0]) : scores[0] == extreme));
      REQUIRE(scores[1] == 0);
      REQUIRE(scores[2] == 0);

      kernels.additive_scores(rows.data(), size, 3, ones.data(), ones.data(), size, scores.data());
      REQUIRE(std::isnan(scores[0]) == std::isnan(extreme));
      REQUIRE(std::isfinite(scores[1]));

      kernels.weighted_sum(rows.data(), size, 3, ones.data(), size, out.data());
      for (int i = 0; i < size; ++i) REQUIRE((out[i] == rows[i] || std::isnan(rows[i])));

      kernels.gru_gates(rows.data(), Values(ones).data(), ones.data(), size, out.data());
      for (int i = 0; i < size; ++i) REQUIRE(std::isnan(out[i]) == std::isnan(rows[i]));

      REQUIRE(std::isnan(kernels.softmax(rows.data(), 3 * size)) == !(extreme < kInf));
    }
  });
}

}  // namespace
}  // namespace gecor
