// The choice of an instruction set. Under emulation, GECOR_EXPECTED_SETS lists what the CPU has.
#include <cstdlib>
#include <string>

#include "check.h"
#include "errors.h"
#include "kernels/kernels.h"

namespace gecor {
namespace {

std::string supported_names() {
  std::string names;
  for (const Kernels* set : supported_kernels()) names += std::string(", ") + set->name;
  return names.substr(2);
}

TEST(the_supported_sets_are_those_of_the_cpu) {
  check::describe(supported_names());
  CHECK(supported_kernels().front()->name == std::string("portable"));
  if (const char* expected = std::getenv("GECOR_EXPECTED_SETS")) {
    CHECK(supported_names() == expected);
  }
}

TEST(the_fastest_set_is_the_default) {
  unsetenv("GECOR_ISA");
  CHECK(&select_kernels() == supported_kernels().back());
  setenv("GECOR_ISA", "", 1);
  CHECK(&select_kernels() == supported_kernels().back());
}

TEST(the_variable_is_read_at_each_call) {
  for (const Kernels* set : supported_kernels()) {
    setenv("GECOR_ISA", set->name, 1);
    CHECK(&select_kernels() == set);
  }
}

TEST(a_set_that_cannot_run_is_an_error_that_lists_those_that_can) {
  for (const std::string name : {"sse9", "avx2", "avx512vnni", "neon-dotprod"}) {
    if (supported_names().find(name) != std::string::npos) continue;
    setenv("GECOR_ISA", name.c_str(), 1);
    const std::string message = check::message_of<Error>(select_kernels);
    CHECK(message.find("GECOR_ISA=" + name) != std::string::npos);
    CHECK(message.find(supported_names()) != std::string::npos);
  }
}

}  // namespace
}  // namespace gecor
