#include "c_api.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>

#include "format/crc32.h"
#include "text/tokenizer.h"

namespace c_api {
namespace {

void check_text(gecor_text text) {
  REQUIRE(text.data != nullptr);
  REQUIRE(text.data[text.size] == '\0');
}

// The words are the source's, but for the spaces around them and the case of the first letter.
void check_source(const Conversation& conversation, const gecor_edit& edit) {
  const auto [turn, start, end] = *edit.source;
  const bool own = turn == conversation.history.size();
  REQUIRE((own || conversation.history.at(turn).role != GECOR_ROLE_OTHER));
  const std::string& text = own ? conversation.utterance : conversation.history[turn].text;
  REQUIRE(start < end);
  REQUIRE(end <= text.size());
  const std::string copied = gecor::fold(std::string_view(text).substr(start, end - start));
  REQUIRE(gecor::fold(view(edit.text)).find(copied) != std::string::npos);
}

}  // namespace

const Conversation kShard{
    "How tall is it?",
    {{GECOR_ROLE_USER, "What is the Shard?"}, {GECOR_ROLE_ASSISTANT, "A skyscraper in London."}}};

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

const std::vector<Fixture>& fixtures() {
  static const auto all = [] {
    namespace fs = std::filesystem;
    std::vector<Fixture> found;
    for (const fs::path& path :
         std::set<fs::path>(fs::recursive_directory_iterator(GECOR_FIXTURES), {})) {
      if (path.extension() != ".gguf") continue;
      found.push_back({path.lexically_relative(GECOR_FIXTURES), read_file(path)});
    }
    REQUIRE(!found.empty());
    return found;
  }();
  return all;
}

const std::vector<Model>& resolvers() {
  static const auto all = [] {
    std::vector<Model> loaded;
    for (const Fixture& file : fixtures()) {
      if (Model model = load(file.bytes)) loaded.push_back(std::move(model));
    }
    REQUIRE(loaded.size() >= 2);
    return loaded;
  }();
  return all;
}

std::string fixture(std::string_view name) {
  for (const Fixture& file : fixtures()) {
    if (file.name == name) return file.bytes;
  }
  throw std::invalid_argument("no fixture " + std::string(name));
}

std::string repaired(std::string bytes) {
  if (bytes.size() < 4) return bytes;
  const uint32_t checksum = gecor::crc32({bytes.data(), bytes.size() - 4});
  std::memcpy(&bytes[bytes.size() - 4], &checksum, 4);
  return bytes;
}

Model load(std::string_view bytes, gecor_error* error) {
  gecor_error own;
  if (!error) error = &own;
  gecor_model* model;
  const gecor_status status = gecor_model_load_memory(bytes.data(), bytes.size(), &model, error);
  const std::string_view message = error->message;
  REQUIRE(status == (model ? GECOR_OK : GECOR_ERROR_MODEL));
  REQUIRE(message.empty() == (model != nullptr));
  REQUIRE(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; }));
  return {model, gecor_model_free};
}

Workspace new_workspace() {
  gecor_workspace* workspace;
  REQUIRE(gecor_workspace_create(&workspace, nullptr) == GECOR_OK);
  return {workspace, gecor_workspace_free};
}

gecor_options default_options(const Model& model) {
  gecor_options options;
  REQUIRE(gecor_options_init(model.get(), &options, sizeof options, nullptr) == GECOR_OK);
  return options;
}

const gecor_result& resolve(const Model& model, const Workspace& workspace,
                            const Conversation& conversation, const gecor_options* options) {
  // Without terminators, and freed before the result is read, for AddressSanitizer's sake.
  std::vector<std::vector<char>> copies;
  const auto copy = [&](const std::string& text) {
    return copies.emplace_back(text.begin(), text.end()).data();
  };
  std::vector<gecor_turn> turns;
  for (const auto& [role, text] : conversation.history) {
    turns.push_back({role, copy(text), text.size()});
  }
  const gecor_result* result;
  REQUIRE(gecor_resolve(model.get(), workspace.get(), copy(conversation.utterance),
                        conversation.utterance.size(), turns.data(), turns.size(), options, &result,
                        nullptr) == GECOR_OK);
  copies.clear();
  check_promises(conversation, *result);
  return *result;
}

void check_promises(const Conversation& conversation, const gecor_result& result) {
  const std::string& utterance = conversation.utterance;
  std::string applied;
  size_t done = 0;
  for (size_t i = 0; i < result.edit_count; ++i) {
    const gecor_edit& edit = result.edits[i];
    check_text(edit.text);
    REQUIRE(done <= edit.start);
    REQUIRE(edit.start <= edit.end);
    REQUIRE(edit.end <= utterance.size());
    REQUIRE((edit.start < edit.end || edit.text.size > 0));
    if (edit.source) check_source(conversation, edit);
    applied.append(utterance, done, edit.start - done).append(view(edit.text));
    done = edit.end;
  }
  check_text(result.text);
  REQUIRE(applied.append(utterance, done) == view(result.text));
  REQUIRE(result.changed == (view(result.text) != utterance));
  REQUIRE(result.changed == (result.edit_count > 0));
  REQUIRE((!result.skipped || !result.changed));
  REQUIRE(result.confidence >= 0);
  REQUIRE(result.confidence <= 1);
  REQUIRE((result.skipped != GECOR_SKIPPED_TOO_LONG || result.confidence == 0));

  std::set<std::string_view> texts{view(result.text)};
  float ceiling = result.confidence;
  for (size_t i = 0; i < result.alternative_count; ++i) {
    const auto [text, confidence] = result.alternatives[i];
    check_text(text);
    REQUIRE(texts.insert(view(text)).second);
    REQUIRE(confidence >= 0);
    REQUIRE(confidence <= ceiling);
    ceiling = confidence;
  }
}

std::string spelled_out(const gecor_result& result) {
  std::ostringstream all;
  all << std::hexfloat << view(result.text) << '|' << result.confidence << '|' << result.skipped;
  for (size_t i = 0; i < result.edit_count; ++i) {
    const auto [start, end, text, source] = result.edits[i];
    all << '|' << start << ':' << end << view(text);
    if (source) all << '@' << source->turn << ':' << source->start << ':' << source->end;
  }
  for (size_t i = 0; i < result.alternative_count; ++i) {
    all << '|' << view(result.alternatives[i].text) << result.alternatives[i].confidence;
  }
  for (size_t i = 0; i < result.term_count; ++i) {
    all << '|' << view(result.terms[i].text) << result.terms[i].weight;
  }
  return all.str();
}

}  // namespace c_api
