#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "targets.h"

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  static doctest::Context context;
  context.setAsDefaultForAssertsOutOfTestCases();
  context.setAssertHandler([](const doctest::AssertData& failed) {
    std::cerr << failed.m_file << ':' << failed.m_line << ": " << failed.m_expr << '\n';
    std::abort();
  });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  GECOR_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
