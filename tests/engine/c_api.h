// gecor.h with owners for its handles, and the promises that every result must keep.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gecor.h"

namespace c_api {

using Model = std::unique_ptr<gecor_model, decltype(&gecor_model_free)>;
using Workspace = std::unique_ptr<gecor_workspace, decltype(&gecor_workspace_free)>;

struct Turn {
  int role;
  std::string text;
};

struct Conversation {
  std::string utterance;
  std::vector<Turn> history;
};

extern const Conversation kShard;

std::string read_file(const std::string& path);

struct Fixture {
  std::string name, bytes;
};

// The models in tests/fixtures, and those of them that resolve turns.
const std::vector<Fixture>& fixtures();
const std::vector<Model>& resolvers();
std::string fixture(std::string_view name);

// A model's bytes with the last four replaced by the right checksum.
std::string repaired(std::string bytes);

// Null if the bytes are refused, which must be as GECOR_ERROR_MODEL, in one printable line.
Model load(std::string_view bytes, gecor_error* error = nullptr);
Workspace new_workspace();
gecor_options default_options(const Model& model);

// Must succeed, and keep the promises.
const gecor_result& resolve(const Model& model, const Workspace& workspace,
                            const Conversation& conversation,
                            const gecor_options* options = nullptr);
void check_promises(const Conversation& conversation, const gecor_result& result);

inline std::string_view view(gecor_text text) { return {text.data, text.size}; }

// Every field, bit for bit, for comparing results.
std::string spelled_out(const gecor_result& result);

}  // namespace c_api
