// A result in the form that gecor.h describes.
#pragma once

#include <string>
#include <vector>

#include "gecor.h"
#include "resolve/resolver.h"

namespace gecor {

class CResult {
 public:
  // A copy of `result`, valid until the next call.
  const gecor_result& assign(const Result& result);

 private:
  gecor_text store(std::string_view text);

  gecor_result view_{};
  std::string texts_;  // one after another, each with its NUL
  std::vector<gecor_source> sources_;
  std::vector<gecor_edit> edits_;
  std::vector<gecor_alternative> alternatives_;
  std::vector<gecor_term> terms_;
};

}  // namespace gecor
