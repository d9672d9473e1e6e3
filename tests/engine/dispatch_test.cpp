// The choice of an instruction set. Under emulation, GECOR_EXPECTED_SETS lists what the CPU has.
#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "errors.h"
#include "kernels/kernels.h"

namespace gecor {
namespace {

std::string supported_names() {
  std::string names;
  for (const Kernels* set : supported_kernels()) names += std::string(", ") + set->name;
  return names.substr(2);
}

TEST_CASE("the supported sets are those of the cpu") {
  INFO(supported_names());
#ifdef __wasm__
  REQUIRE(supported_names() == "simd128");
#else
  REQUIRE(supported_kernels().front()->name == std::string("portable"));
#endif
  if (const char* expected = std::getenv("GECOR_EXPECTED_SETS")) {
    REQUIRE(supported_names() == expected);
  }
}

TEST_CASE("the fastest set is the default") {
  unsetenv("GECOR_ISA");
  REQUIRE(&select_kernels() == supported_kernels().back());
  setenv("GECOR_ISA", "", 1);
  REQUIRE(&select_kernels() == supported_kernels().back());
}

TEST_CASE("the variable is read at each call") {
  for (const Kernels* set : supported_kernels()) {
    setenv("GECOR_ISA", set->name, 1);
    REQUIRE(&select_kernels() == set);
  }
}

TEST_CASE("a set that cannot run is an error that lists those that can") {
  for (const std::string name : {"sse9", "avx2", "avxvnni", "avx512vnni", "neon-dotprod"}) {
    if (supported_names().find(name) != std::string::npos) continue;
    setenv("GECOR_ISA", name.c_str(), 1);
    for (const std::string& part : {"GECOR_ISA=" + name, supported_names()}) {
      REQUIRE_THROWS_WITH_AS(select_kernels(), doctest::Contains(part.c_str()), Error);
    }
  }
}

}  // namespace
}  // namespace gecor
