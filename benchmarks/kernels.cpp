// Times the kernels at the shapes that the models use, beside the core's measured peak.
// Runs every instruction set that the CPU has, or only the one that GECOR_ISA names.
#include "kernels/kernels.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "errors.h"
#include "kernels/aligned.h"
#include "layers/linear.h"

namespace gecor {
namespace {

struct Shape {
  int outputs, inputs, count;
};

constexpr Shape kShapes[] = {// The default model.
                             {576, 128, 24},
                             {576, 192, 200},
                             {288, 96, 1},
                             {384, 576, 1},
                             {384, 576, 4},
                             {192, 512, 1},
                             // The paper's model.
                             {150, 50, 1},
                             {150, 50, 5},
                             {150, 150, 1},
                             {150, 150, 5},
                             {50, 50, 1},
                             {50, 50, 5},
                             {800, 150, 1},
                             {800, 150, 5},
                             {300, 50, 60},
                             {50, 100, 60}};

// Nanoseconds a call in the fastest of many short bursts, since other work only ever adds time.
template <typename Call>
double nanoseconds(Call call) {
  const auto burst = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) call();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
  };
  const int calls =
      1 + static_cast<int>(50'000 / std::max({1.0, std::min(burst(4), burst(4)) / 4}));
  double best = burst(calls);
  for (int i = 0; i < 100; ++i) best = std::min(best, burst(calls));
  return best / calls;
}

// GMAC/s of `instructions`, repeated with \i as each of twelve independent registers. Assembly
// needs no compiler flags and cannot be optimised away.
#define PEAK(macs, instructions)                                                            \
  (1200.0 * (macs) / nanoseconds([] {                                                       \
     asm volatile(                                                                          \
         "vzeroall; mov $100, %%eax; .p2align 6; 1:\n"                                      \
         ".irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" instructions                                  \
         "\n.endr\n"                                                                        \
         "dec %%eax; jnz 1b; vzeroupper" ::                                                 \
             : "eax", "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", \
               "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");       \
   }))
#define FMA(r) "vfmadd231ps %%" r "14, %%" r "15, %%" r "\\i"
#define MADDUBS(r)                                                                  \
  "vpmaddubsw %%" r "14, %%" r "15, %%" r "13; vpmaddwd %%" r "13, %%" r "15, %%" r \
  "13;"                                                                             \
  "vpaddd %%" r "13, %%" r "\\i, %%" r "\\i"

// Twelve products that are summed in 16 bits and then widened.
#define GROUP                                                                       \
  "vmovdqa %%ymm14, %%ymm13\n.rept 12\n"                                            \
  "vpmaddubsw %%ymm14, %%ymm15, %%ymm12; vpaddw %%ymm12, %%ymm13, %%ymm13\n.endr\n" \
  "vpmaddwd %%ymm13, %%ymm15, %%ymm13; vpaddd %%ymm13, %%ymm\\i, %%ymm\\i"

// The rate of the arithmetic alone, with no memory traffic. Zero where it is not measured.
double peak([[maybe_unused]] const std::string& set, [[maybe_unused]] bool int8) {
#ifdef __x86_64__
  if (set == "avxvnni" && int8) return PEAK(32, "%{vex%} vpdpbusd %%ymm14, %%ymm15, %%ymm\\i");
  if (set == "avx2" || set == "avxvnni") return int8 ? PEAK(384, GROUP) : PEAK(8, FMA("ymm"));
  if (set == "avx512vnni" && int8) return PEAK(64, "vpdpbusd %%zmm14, %%zmm15, %%zmm\\i");
  if (set != "portable") return int8 ? PEAK(64, MADDUBS("zmm")) : PEAK(16, FMA("zmm"));
#endif
  return 0;
}

template <typename T>
AlignedVector<T> random_values(int size, float limit) {
  static std::mt19937 generator(1);
  std::uniform_real_distribution<float> uniform(-limit, limit);
  AlignedVector<T> values(size);
  for (T& value : values) value = static_cast<T>(uniform(generator));
  return values;
}

double time_linear(const Kernels& kernels, Shape shape, bool int8) {
  const auto values = random_values<float>(shape.outputs * shape.inputs, 1);
  const auto integers = random_values<int8_t>(shape.outputs * shape.inputs, 127);
  const auto x = random_values<float>(shape.count * shape.inputs, 1);
  AlignedVector<float> y(shape.count * shape.outputs);
  const MatrixView weights =
      int8 ? MatrixView{shape.outputs, shape.inputs, nullptr, integers.data(), values.data()}
           : MatrixView{shape.outputs, shape.inputs, values.data()};
  const Linear layer(weights, nullptr, kernels);
  LinearScratch scratch;
  return nanoseconds(
      [&] { layer.apply(x.data(), shape.inputs, shape.count, y.data(), shape.outputs, scratch); });
}

// Nanoseconds for each step in one direction, with its rounding and its gates.
double time_gru(const Kernels& kernels, int size) {
  constexpr int kTokens = 200;
  const auto integers = random_values<int8_t>(3 * size * size, 127);
  const auto scales = random_values<float>(3 * size, 0.002f);
  const auto inputs = random_values<float>(kTokens * 3 * size, 1);
  AlignedVector<float> states(kTokens * size), recurrent(3 * size);
  AlignedVector<uint32_t> words(row_room(size));
  const Linear layer({3 * size, size, nullptr, integers.data(), scales.data()}, nullptr, kernels);
  const GruSequence sequence{kTokens, inputs.data(),    3 * size,    states.data(),
                             size,    recurrent.data(), words.data()};
  return nanoseconds([&] { kernels.gru_sequence(layer.matrix(), sequence); }) / kTokens;
}

void report_products(const Kernels& kernels) {
  const double peaks[] = {peak(kernels.name, false), peak(kernels.name, true)};
  std::printf("\n%-24s%11s %7s %6s%11s %7s %6s\n", kernels.name, "float32 ns", "GMAC/s", "peak",
              "int8 ns", "GMAC/s", "peak");
  if (peaks[0] > 0) std::printf("%-24s%19.1f%26.1f\n", "peak", peaks[0], peaks[1]);
  for (const Shape& shape : kShapes) {
    std::printf("%3d x %3d, count %-7d", shape.outputs, shape.inputs, shape.count);
    for (bool int8 : {false, true}) {
      const double time = time_linear(kernels, shape, int8);
      const double rate = shape.outputs * shape.inputs * shape.count / time;
      std::printf("%11.0f %7.1f ", time, rate);
      peaks[int8] > 0 ? std::printf("%5.0f%%", 100 * rate / peaks[int8]) : std::printf("%6s", "-");
    }
    std::printf("\n");
  }
}

void report_others(const Kernels& k) {
  const auto numbers = random_values<float>(160 * 256, 1);
  const auto integers = random_values<int8_t>(256, 127);
  const float* in = numbers.data();
  auto results = random_values<float>(860, 1);
  float* out = results.data();
  const auto report = [](const char* name, auto call) {
    std::printf("%-24s%11.0f\n", name, nanoseconds(call));
  };
  for (int size : {96, 50}) std::printf("int8 GRU step %-10d%11.0f\n", size, time_gru(k, size));
  report("gru_gates 96", [&] { k.gru_gates(in, out + 384, out, 96, out); });
  report("gru_gates 50", [&] { k.gru_gates(in, out + 384, out, 50, out); });
  report("dot_scores 20 x 256", [&] { k.dot_scores(in, 256, 20, in, 256, out); });
  report("dot_scores 150 x 256", [&] { k.dot_scores(in, 256, 150, in, 256, out); });
  report("weighted_sum 20 x 256", [&] { k.weighted_sum(in, 256, 20, in, 256, out); });
  report("weighted_sum 150 x 256", [&] { k.weighted_sum(in, 256, 150, in, 256, out); });
  report("weighted_sum 60 x 50", [&] { k.weighted_sum(in, 50, 60, in, 50, out); });
  report("additive_scores 11 x 50", [&] { k.additive_scores(in, 50, 11, in, in, 50, out); });
  report("softmax 11", [&] { k.softmax(out, 11); });
  report("softmax 860", [&] { k.softmax(out, 860); });
  report("argmax 860", [&] { k.argmax(in, 860); });
  report("add_int8 128", [&] { k.add_int8(integers.data(), 0.01f, 128, out); });
}

}  // namespace
}  // namespace gecor

int main() try {
  using namespace gecor;
  const auto sets = std::getenv("GECOR_ISA") ? std::vector{&select_kernels()} : supported_kernels();
  for (const Kernels* kernels : sets) {
    report_products(*kernels);
    report_others(*kernels);
  }
} catch (const gecor::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
