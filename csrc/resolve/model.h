// A loaded model. It never changes, so any number of threads may share it.
#pragma once

#include <memory>

#include "format/model_file.h"
#include "resolve/network.h"
#include "text/vocabulary.h"

namespace gecor {

constexpr int kMaxBeam = 100;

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
  explicit Model(ModelFile loaded);

  const ModelFile file;
  const Kernels& kernels;
  const Vocabulary vocabulary;
  const Vocabulary common_words;
  const WindowLimits limits;
  const Options defaults;
  const int max_steps;
  const float length_penalty;
  const float keep_bar;  // A question gains no words if that is so likely. 0 takes the likeliest.
  const bool english;    // and a span model, which the whole guard suits
  const Calibration when_changed, when_unchanged;
  const Calibration when_asking;  // for no change to a question that follows other turns
  const std::unique_ptr<const Network> network;
};

}  // namespace gecor
