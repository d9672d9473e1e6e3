#include "tasks/batch.h"

#include <algorithm>
#include <atomic>
#include <future>

#include "errors.h"

namespace gecor {

void check_threads(int threads) {
  if (threads < 1 || threads > kMaxThreads) {
    throw InputError("threads must be from 1 to " + std::to_string(kMaxThreads));
  }
}

std::vector<Result> resolve_batch(const Model& model, const std::vector<Request>& requests,
                                  const Options& options, int threads, Workspace& workspace) {
  check_threads(threads);
  std::vector<Result> results(requests.size());
  std::atomic<size_t> next{0};
  const auto work = [&](Workspace& own) {
    for (size_t i; (i = next++) < requests.size();)
      own.resolve(model, requests[i], options, results[i]);
  };
  std::vector<std::future<void>> others;  // Their destructors wait, should anything throw.
  for (size_t i = 1; i < std::min<size_t>(threads, requests.size()); ++i) {
    others.push_back(std::async(std::launch::async, [&] {
      Workspace own;
      work(own);
    }));
  }
  work(workspace);
  for (std::future<void>& other : others) other.get();
  return results;
}

}  // namespace gecor
