// A minimal test harness. TEST(name) { ... } registers a test, a CHECK that fails ends it, and
// check.cpp runs them all.
#pragma once

#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string>

namespace check {

bool add_test(const char* name, void (*body)());

// Says which case of a loop is running, for the report of a failure.
inline std::string current_case;

template <typename... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  text.precision(9);
  (text << ... << parts);
  return text.str();
}

template <typename... Parts>
void describe(const Parts&... parts) {
  current_case = join(parts...);
}

template <typename... Parts>
[[noreturn]] void fail(const char* file, int line, const Parts&... parts) {
  throw std::logic_error(join(file, ":", line, ": ", parts...));
}

inline void near(const char* file, int line, double actual, double expected, double tolerance) {
  if (actual == expected || std::abs(actual - expected) <= tolerance) return;
  fail(file, line, actual, " is not within ", tolerance, " of ", expected);
}

// The message of the exception that `body` throws, or "" if it throws none.
template <typename Exception, typename Body>
std::string message_of(Body body) {
  try {
    body();
  } catch (const Exception& exception) {
    return exception.what();
  }
  return "";
}

}  // namespace check

#define TEST(name)                                               \
  static void name();                                            \
  static const bool name##_added = check::add_test(#name, name); \
  static void name()

#define CHECK(...) ((__VA_ARGS__) ? void() : check::fail(__FILE__, __LINE__, #__VA_ARGS__))
#define CHECK_NEAR(actual, expected, tolerance) \
  check::near(__FILE__, __LINE__, actual, expected, tolerance)
