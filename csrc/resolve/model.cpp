#include "resolve/model.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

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

void check_model_size(uintmax_t size) {
  if (size > kMaxModelBytes) throw ModelError("the model is over the limit of 1 GiB");
}

std::vector<char> read_model_file(const std::string& path) {
  if (path.find('\0') != path.npos) throw ModelError("cannot read the model: its path holds NUL");
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw ModelError("cannot read the model: " + error.message());
  check_model_size(size);
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!stream) throw ModelError("cannot read the model: " + std::generic_category().message(errno));
  std::vector<char> bytes(size);
  if (size > 0) bytes.resize(std::fread(bytes.data(), 1, size, stream.get()));
  return bytes;
}

std::vector<char> copy_model_bytes(std::string_view bytes) {
  check_model_size(bytes.size());
  return {bytes.begin(), bytes.end()};
}

Vocabulary read_vocabulary(const Gguf& file) {
  Vocabulary vocabulary(file.strings("gecor.vocabulary"));
  if (vocabulary.size() < kSpecialWords) throw ModelError("the model has no vocabulary");
  return vocabulary;
}

Model::Model(std::vector<char> file_bytes)
    : bytes(std::move(file_bytes)),
      file({bytes.data(), bytes.size()}),
      kernels(select_kernels()),
      vocabulary(read_vocabulary(file)),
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
      network(load_network({file, kernels}, vocabulary)) {}

}  // namespace gecor
