// The engine's exceptions. The C and Python boundaries translate them.
#pragma once

#include <stdexcept>

namespace gecor {

// The base, thrown as it is when the environment is at fault.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ModelError : Error {
  using Error::Error;
};

struct InputError : Error {
  using Error::Error;
};

}  // namespace gecor
