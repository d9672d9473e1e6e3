#pragma once

#include <pybind11/pybind11.h>

namespace gecor {

// Adds gecor_infer._engine.DialogueModel.
void bind_dialogue_model(pybind11::module_& module);

}  // namespace gecor
