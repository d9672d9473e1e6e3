#include "resolve/batch.h"

#include <algorithm>
#include <system_error>
#include <thread>

#include "errors.h"

namespace gecor {
namespace {

// The calling thread resolves so many between pauses. What is left after the last, it deals with
// alone.
constexpr int kStint = 64;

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

Batch::Batch(const Model& model, const std::vector<Request>& requests, const Options& options,
             int threads)
    : model_(model),
      requests_(requests),
      options_(options),
      results_(requests.size()),
      done_(requests.size()) {
  check_threads(threads);
  try {
    for (size_t left = useful_threads(threads, requests.size()); left > 1; --left) {
      others_.push_back(std::async(std::launch::async, [this] {
        Workspace own;
        while (resolve_next(own)) continue;
      }));
    }
  } catch (const std::system_error&) {
    // The system allows no more threads. Those that started do all the work.
  }
}

Batch::~Batch() { next_ = requests_.size(); }

bool Batch::resolve_next(Workspace& workspace) {
  const size_t index = next_++;
  if (index >= requests_.size()) return false;
  workspace.resolve(model_, requests_[index], options_, results_[index]);
  done_[index] = true;
  return true;
}

size_t Batch::work(Workspace& workspace) {
  for (int count = 1; resolve_next(workspace); ++count) {
    if (count < kStint || others_.empty()) continue;
    while (ready_ < done_.size() && done_[ready_]) ++ready_;
    return ready_;
  }
  for (; !others_.empty(); others_.pop_back()) others_.back().get();
  return requests_.size();
}

}  // namespace gecor
