// What the binding of every kind of model starts with.
#pragma once

#include <pybind11/pybind11.h>

#include <memory>

#include "format/model_file.h"

namespace gecor {

// gecor_infer/loading.py calls these two.
template <typename Kind>
pybind11::class_<Kind> bind_model(pybind11::module_& module, const char* name) {
  return pybind11::class_<Kind>(module, name)
      .def_static(
          "from_file",
          [](const std::string& path) { return std::make_unique<Kind>(read_model_file(path)); })
      .def_static("from_bytes", [](std::string_view bytes) {
        return std::make_unique<Kind>(copy_model_bytes(bytes));
      });
}

}  // namespace gecor
