#include <doctest/doctest.h>

#include "c_api.h"
#include "errors.h"
#include "papers/dialogue_model.h"
#include "papers/responder.h"
#include "resolve/model.h"
#include "targets.h"
#include "text/unicode.h"

using namespace c_api;

namespace {

// Null if the bytes are not a model for this task.
template <typename Task>
std::unique_ptr<Task> load_as(std::string_view bytes) {
  try {
    return std::make_unique<Task>(gecor::copy_model_bytes(bytes));
  } catch (const gecor::ModelError&) {
    return nullptr;
  }
}

}  // namespace

void fuzz_loader(std::string_view input) {
  const std::string bytes = repaired(std::string(input));
  if (const Model model = load(bytes)) {
    static const Workspace workspace = new_workspace();
    gecor_options options = default_options(model);
    options.alternatives = input.back() & 1;  // The old checksum is free for this.
    REQUIRE(gecor::valid_utf8(view(resolve(model, workspace, kShard, &options).text)));
  } else if (const auto responder = load_as<gecor::Responder>(bytes)) {
    for (const gecor::Reply& reply : responder->respond({"hi", "hello", "a table please"}, true)) {
      REQUIRE(gecor::valid_utf8(reply.text));
    }
  } else if (const auto dialogue = load_as<gecor::DialogueModel>(bytes)) {
    const auto look_up = [](const gecor::Words& belief) { return static_cast<int>(belief.size()); };
    const auto turn = dialogue->decode({"cheap", "zzz"}, {"thai", "food"}, look_up, {});
    for (std::string_view word : turn.reply.words) REQUIRE(gecor::valid_utf8(word));
  }
}
