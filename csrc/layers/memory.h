#pragma once

#include "layers/arena.h"

namespace gecor {

// A sequence that a token decoder attends to or copies from.
struct Memory {
  Rows states;
  const int* words = nullptr;  // ids from the vocabulary's size upwards stand for words outside it
  Rows keys;                   // cached by the layer that reads this memory
};

}  // namespace gecor
