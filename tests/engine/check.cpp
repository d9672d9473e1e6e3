#include "check.h"

#include <cstdio>
#include <utility>
#include <vector>

namespace {

auto& tests() {
  static std::vector<std::pair<const char*, void (*)()>> all;
  return all;
}

}  // namespace

bool check::add_test(const char* name, void (*body)()) {
  tests().emplace_back(name, body);
  return true;
}

int main() {
  int failures = 0;
  for (const auto& [name, body] : tests()) {
    check::current_case.clear();
    try {
      body();
      std::printf("ok    %s\n", name);
    } catch (const std::exception& error) {
      std::printf("FAIL  %s\n      %s\n      %s\n", name, error.what(),
                  check::current_case.c_str());
      ++failures;
    }
  }
  return failures > 0 || tests().empty();
}
