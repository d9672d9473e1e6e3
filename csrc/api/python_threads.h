// Lets a program end while one of its daemon threads is inside the engine.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <thread>

namespace gecor {

// Runs a call of Python's C API that may wait for the GIL. Before 3.14, an interpreter that is
// shutting down ends such a thread with pthread_exit, which unwinds the stack: that aborts in a
// destructor, and elsewhere frees objects without the GIL. The thread sleeps instead, as in 3.14.
template <typename Call>
auto park_at_exit(Call call) {
  try {
    return call();
  } catch (...) {  // C throws nothing else.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

// Releases the GIL while it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    park_at_exit([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* const state_ = PyEval_SaveThread();
};

}  // namespace gecor
