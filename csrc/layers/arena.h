// Scratch memory that is handed out and taken back like a stack, so a warm call allocates nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

// AddressSanitizer is told where each piece ends, or it would miss every overrun within a block.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

namespace gecor {

// A row-major block of floats in an arena.
struct Rows {
  float* data = nullptr;
  int count = 0;
  int width = 0;

  float* operator[](int row) const { return data + static_cast<size_t>(row) * width; }
  Rows first(int rows) const { return {data, rows, width}; }
};

class Arena {
 public:
  // Takes back all that was handed out during its life.
  class Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), block_(arena.block_), used_(arena.used_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { arena_.block_ = block_, arena_.used_ = used_; }

   private:
    Arena& arena_;
    size_t block_, used_;
  };

  // Uninitialised, and aligned to a cache line.
  template <typename T>
  T* take(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    const size_t lines = (count * sizeof(T) + sizeof(Line) - 1) / sizeof(Line);
    while (block_ < blocks_.size() && used_ + lines > blocks_[block_].size) ++block_, used_ = 0;
    if (block_ == blocks_.size()) {
      const size_t size = std::max(lines, kSmallestBlock << std::min<size_t>(block_, 6));
      blocks_.push_back({std::unique_ptr<Line[]>(new Line[size]), size});
    }
    Line* start = blocks_[block_].lines.get() + used_;
    ASAN_POISON_MEMORY_REGION(start,
                              std::min(lines + 1, blocks_[block_].size - used_) * sizeof(Line));
    ASAN_UNPOISON_MEMORY_REGION(start, count * sizeof(T));
    used_ += lines;
    return reinterpret_cast<T*>(start);
  }

  Rows rows(int count, int width) {
    return {take<float>(static_cast<size_t>(count) * width), count, width};
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Block {
    std::unique_ptr<Line[]> lines;
    size_t size;
  };
  static constexpr size_t kSmallestBlock = 8192;

  std::vector<Block> blocks_;
  size_t block_ = 0, used_ = 0;
};

}  // namespace gecor
