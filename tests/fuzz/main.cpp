#include <cstdint>

#include "targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  GECOR_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
