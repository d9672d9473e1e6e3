#include "resolve/batch.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <thread>

#include "errors.h"

namespace gecor {
namespace {

size_t useful_threads(size_t asked, size_t requests) {
  const size_t busy = std::min(asked, requests);
  return busy > 1 ? std::min<size_t>(busy, std::thread::hardware_concurrency()) : 1;
}

}  // namespace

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
  try {
    for (size_t left = useful_threads(threads, requests.size()); left > 1; --left) {
      others.push_back(std::async(std::launch::async, [&] {
        Workspace own;
        work(own);
      }));
    }
  } catch (const std::system_error&) {
    // The system allows no more threads. Those that started do all the work.
  }
  work(workspace);
  for (std::future<void>& other : others) other.get();
  return results;
}

}  // namespace gecor
