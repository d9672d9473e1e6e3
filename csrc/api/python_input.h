// Reads Python strings and histories as the engine's requests, without copying their text.
#pragma once

#include <pybind11/pybind11.h>

#include <string_view>
#include <vector>

#include "text/history.h"

namespace gecor {

// Keeps alive the objects that its views point into. It needs the GIL, and the views do not.
class PythonInput {
 public:
  // UTF-8, with lone surrogates encoded like any other code point.
  std::string_view text(pybind11::handle string);

  void read(pybind11::handle utterance, pybind11::handle history, int turns, Request& request);

 private:
  Message message(pybind11::handle item, size_t index, size_t history_size);

  std::vector<pybind11::object> owners_;
};

pybind11::str to_python(std::string_view text);

// The number of code points in the first `bytes` of the text.
size_t code_points(std::string_view text, size_t bytes);

}  // namespace gecor
