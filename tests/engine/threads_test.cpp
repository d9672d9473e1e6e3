#include <doctest/doctest.h>

#include <future>

#include "c_api.h"
#include "resolve/batch.h"

using namespace c_api;

namespace {

const std::vector<std::string> kUtterances = {"How tall is it?", "Where is it?", "Thanks!", "",
                                              "A table for six, I mean eight."};

std::string answer_all(const Model& model) {
  const Workspace workspace = new_workspace();
  std::string answers;
  for (int round = 0; round < 10; ++round) {
    for (const std::string& utterance : kUtterances) {
      answers += spelled_out(resolve(model, workspace, {utterance, kShard.history}));
    }
  }
  return answers;
}

}  // namespace

TEST_CASE("threads share a model while others load their own") {
  for (const Fixture& file : fixtures()) {
    const Model shared = load(file.bytes);
    if (!shared) continue;
    std::vector<std::future<std::string>> threads;
    for (int i = 0; i < 6; ++i) {
      threads.push_back(std::async(std::launch::async, [&, i] {
        return i < 4 ? answer_all(shared) : answer_all(load(file.bytes));
      }));
    }
    const std::string expected = answer_all(shared);
    for (auto& thread : threads) REQUIRE(thread.get() == expected);
  }
}

TEST_CASE("a batch gives the same answers on any number of threads") {
  const gecor::Model model(gecor::copy_model_bytes(fixture("v1/span.gguf")));
  const gecor::Turn earlier{{gecor::Role::kUser, kShard.history[0].text}, 0, 0, true};
  std::vector<gecor::Request> requests;
  for (size_t i = 0; i < 500; ++i) {
    requests.push_back({kUtterances[i % kUtterances.size()], 1, {earlier}});
  }
  gecor::Workspace workspace;
  for (int threads : {1, 2, gecor::kMaxThreads}) {
    gecor::Batch results(model, requests, model.defaults, threads);
    for (size_t i = 0, ready = 0; i < requests.size(); ++i) {
      while (ready <= i) ready = results.work(workspace);
      gecor::Result alone;
      workspace.resolve(model, requests[i], model.defaults, alone);
      REQUIRE(results[i].text == alone.text);
      REQUIRE(results[i].confidence == alone.confidence);
    }
  }
}
