#include "resolve/model.h"

#include "errors.h"
#include "resolve/span_network.h"
#include "resolve/token_network.h"

namespace gecor {
namespace {

WindowLimits read_limits(const Gguf& file) {
  const auto limit = [&](const std::string& name, int largest) {
    return file.integer("gecor.window." + name, 1, largest);
  };
  const int utterance = limit("utterance", kMaxWindow - 2);
  return {utterance,
          limit("history", kMaxWindow - 1 - utterance),
          limit("turns", kMaxWindow),
          limit("user_turn", kMaxWindow),
          limit("last_reply", kMaxWindow),
          limit("older_reply", kMaxWindow),
          file.has("gecor.window.selective") && file.integer("gecor.window.selective", 0, 1)};
}

Calibration read_calibration(const Gguf& file, const std::string& name) {
  return {file.real("gecor.calibration." + name + "_slope", 0, 100),
          file.real("gecor.calibration." + name + "_intercept", -100, 100)};
}

bool has_asking_line(const Gguf& file) {
  return file.has("gecor.calibration.asking_slope") && read_calibration(file, "asking").slope > 0;
}

// A vocabulary starts with its commonest words.
bool knows_english(const Vocabulary& vocabulary) {
  constexpr int kCommonest = 200;
  return vocabulary.find(word_key("the"), kCommonest) < kCommonest;
}

std::unique_ptr<Network> load_network(const Weights& weights, const Vocabulary& vocabulary) {
  const std::string_view name = weights.file.string("gecor.architecture");
  if (name == "span") return load_span_network(weights, vocabulary);
  if (name == "copy") return load_token_network(weights, vocabulary, CopyMode::kShared);
  if (name == "gated-copy") return load_token_network(weights, vocabulary, CopyMode::kGated);
  if (name == "seq2seq") return load_token_network(weights, vocabulary, CopyMode::kNone);
  if (name == "responder" || name == "attentive-responder") {
    throw ModelError("the model is a responder: it writes replies, and rewrites no turns");
  }
  if (name == "multitask" || name == "tscp") {
    throw ModelError("this is a dialogue model: use `gecor chat --database` or load_agent");
  }
  throw ModelError("the architecture " + quoted(name) +
                   " is unknown to this release; upgrade gecor");
}

}  // namespace

Model::Model(ModelFile loaded)
    : file(std::move(loaded)),
      kernels(select_kernels()),
      vocabulary(file.vocabulary()),
      common_words(file.strings("gecor.common_words")),
      limits(read_limits(file)),
      defaults{file.integer("gecor.decoding.beam", 1, kMaxBeam), 0,
               file.real("gecor.decoding.min_confidence", 0, 1)},
      max_steps(file.integer("gecor.decoding.max_steps", 1, kMaxWindow)),
      length_penalty(file.real("gecor.decoding.length_penalty", 0, 2)),
      keep_bar(file.has("gecor.decoding.keep_bar") ? file.real("gecor.decoding.keep_bar", 0, 1)
                                                   : 0),
      english(file.string("gecor.architecture") == "span" && knows_english(vocabulary)),
      when_changed(read_calibration(file, "changed")),
      when_unchanged(read_calibration(file, "unchanged")),
      when_asking(read_calibration(file, has_asking_line(file) ? "asking" : "unchanged")),
      network(load_network({file, kernels}, vocabulary)) {}

}  // namespace gecor
