#pragma once

#include <atomic>
#include <future>
#include <vector>

#include "resolve/resolver.h"

namespace gecor {

constexpr int kMaxThreads = 256;

// Throws InputError.
void check_threads(int threads);

// Resolves on the calling thread and on up to `threads` - 1 more, as cores allow. They last only as
// long as the batch, so a process may fork between batches.
class Batch {
 public:
  // The model and the requests must outlive it.
  Batch(const Model& model, const std::vector<Request>& requests, const Options& options,
        int threads);
  ~Batch();

  // Works for a while, and returns how many of the first results are ready. The caller can deal
  // with those while the other threads go on, and calls again until all are.
  size_t work(Workspace& workspace);

  const Result& operator[](size_t index) const { return results_[index]; }

 private:
  bool resolve_next(Workspace& workspace);

  const Model& model_;
  const std::vector<Request>& requests_;
  const Options options_;
  std::vector<Result> results_;
  std::vector<std::atomic<bool>> done_;
  std::atomic<size_t> next_{0};
  size_t ready_ = 0;
  std::vector<std::future<void>> others_;  // Last, since their destructors wait for the threads.
};

}  // namespace gecor
