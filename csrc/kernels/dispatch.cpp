#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#include "errors.h"
#include "kernels/instruction_sets.h"
#include "kernels/kernels.h"

namespace gecor {
namespace {

#if defined(__x86_64__)
// Older compilers' __builtin_cpu_supports does not know it.
bool has_avx_vnni() {
  unsigned last_subleaf, eax, ebx, ecx, edx;
  return __get_cpuid_count(7, 0, &last_subleaf, &ebx, &ecx, &edx) && last_subleaf >= 1 &&
         __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) && (eax & bit_AVXVNNI);
}
#elif defined(__aarch64__)
bool has_dot_products() {
#if defined(__APPLE__)
  int present = 0;
  size_t size = sizeof present;
  return sysctlbyname("hw.optional.arm.FEAT_DotProd", &present, &size, nullptr, 0) == 0 && present;
#elif defined(__linux__)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}
#endif

}  // namespace

std::vector<const Kernels*> supported_kernels() {
#if defined(__wasm_simd128__)
  // The module loads only where there is SIMD128, so a page need not download the portable set.
  std::vector<const Kernels*> sets{&kSimd128Kernels};
#else
  std::vector<const Kernels*> sets{&kPortableKernels};
#endif
#if defined(__x86_64__)
  __builtin_cpu_init();  // A caller's static initialiser may get here before the runtime's has run.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return sets;
  sets.push_back(&kAvx2Kernels);
  if (has_avx_vnni()) sets.push_back(&kAvxVnniKernels);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    sets.push_back(&kAvx512Kernels);
    if (__builtin_cpu_supports("avx512vnni")) sets.push_back(&kAvx512VnniKernels);
  }
#elif defined(__aarch64__)
  sets.push_back(&kNeonKernels);
  if (has_dot_products()) sets.push_back(&kNeonDotprodKernels);
#endif
  return sets;
}

const Kernels& select_kernels() {
  const std::vector<const Kernels*> sets = supported_kernels();
  const char* variable = std::getenv("GECOR_ISA");
  std::string wanted = variable ? variable : "";
  if (wanted.empty()) return *sets.back();

  std::string names;
  for (const Kernels* set : sets) {
    if (wanted == set->name) return *set;
    names += (names.empty() ? "" : ", ") + std::string(set->name);
  }
  std::replace_if(wanted.begin(), wanted.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  throw Error("GECOR_ISA=" + wanted + " is not an instruction set that this CPU can run: " +
              "unset it, or choose one of " + names);
}

}  // namespace gecor
