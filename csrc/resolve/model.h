// A loaded model. It never changes, so any number of threads may share it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/gguf.h"
#include "resolve/network.h"
#include "text/vocabulary.h"

namespace gecor {

constexpr size_t kMaxModelBytes = size_t{1} << 30;
constexpr int kMaxBeam = 100;

// Throws ModelError past kMaxModelBytes.
void check_model_size(uintmax_t size);

// Copies of a model's bytes. Both check its size before reading any.
std::vector<char> read_model_file(const std::string& path);
std::vector<char> copy_model_bytes(std::string_view bytes);

Vocabulary read_vocabulary(const Gguf& file);

enum class Only { kNo, kReferences, kDisfluencies };

struct Options {
  int beam;
  int alternatives;
  float min_confidence;
  bool terms = false;
  Only only = Only::kNo;
};

// Platt scaling: the log-odds of being right, as a line in the log-odds that the network gives.
struct Calibration {
  float slope, intercept;
};

class Model {
 public:
  explicit Model(std::vector<char> file_bytes);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const std::vector<char> bytes;
  const Gguf file;
  const Kernels& kernels;
  const Vocabulary vocabulary;
  const Vocabulary common_words;
  const WindowLimits limits;
  const Options defaults;
  const int max_steps;
  const float length_penalty;
  const float
      keep_bar;        // A turn gains no words if that is so likely. 0 takes the likeliest answer.
  const bool english;  // and a span model, which the whole guard suits
  const Calibration when_changed, when_unchanged;
  const std::unique_ptr<const Network> network;
};

}  // namespace gecor
