// Vectors of GECOR_VECTOR_BYTES bytes, and loops over arrays of any size.
//
// This header and those built on it are compiled once for each instruction set. Everything in them
// has internal linkage and calls no inline function of the standard library, since the linker would
// keep one copy of such a function, perhaps one that an older CPU cannot run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#define GECOR_INLINE inline __attribute__((always_inline))
// Loops over an array of vectors must be unrolled for the array to live in registers.
// With a sanitizer's checks in every copy, they take minutes to compile.
#ifdef GECOR_SANITIZED
#define GECOR_UNROLL
#else
#define GECOR_UNROLL _Pragma("GCC unroll 12")
#endif

namespace gecor {
namespace {

using Floats = float __attribute__((vector_size(GECOR_VECTOR_BYTES)));
using Ints = int32_t __attribute__((vector_size(GECOR_VECTOR_BYTES)));
using Words = uint32_t __attribute__((vector_size(GECOR_VECTOR_BYTES)));

constexpr int kLanes = GECOR_VECTOR_BYTES / 4;
constexpr float kInfinity = __builtin_inff();

using Bytes = int8_t __attribute__((vector_size(kLanes)));
using EachLane = std::make_integer_sequence<int, kLanes>;

template <int... Lane>
GECOR_INLINE Ints lane_numbers(std::integer_sequence<int, Lane...>) {
  return Ints{Lane...};
}

GECOR_INLINE Ints lane_numbers() { return lane_numbers(EachLane{}); }

GECOR_INLINE Floats splat(float value) { return value - Floats{}; }
GECOR_INLINE Words splat(uint32_t value) { return value - Words{}; }

template <typename To, typename From>
constexpr GECOR_INLINE To bit_cast(From from) {
  return __builtin_bit_cast(To, from);
}

// These return `b` if either is NaN.
template <typename Vector>
GECOR_INLINE Vector max(Vector a, Vector b) {
  return a > b ? a : b;
}

template <typename Vector>
GECOR_INLINE Vector min(Vector a, Vector b) {
  return a < b ? a : b;
}

// Exchanges the lanes that lie `Distance` apart.
template <int Distance, typename Vector, int... Lane>
GECOR_INLINE Vector swap_lanes(Vector v, std::integer_sequence<int, Lane...>) {
#ifdef __clang__
  return __builtin_shufflevector(v, v, (Lane ^ Distance)...);
#else  // GCC has Clang's builtin only from version 12.
  return __builtin_shuffle(v, Ints{(Lane ^ Distance)...});
#endif
}

template <int Distance = kLanes / 2, typename Vector, typename Combine>
GECOR_INLINE auto reduce(Vector v, Combine combine) {
  v = combine(v, swap_lanes<Distance>(v, EachLane{}));
  if constexpr (Distance == 1) {
    return v[0];
  } else {
    return reduce<Distance / 2>(v, combine);
  }
}

template <typename Vector>
GECOR_INLINE auto sum_of_lanes(Vector v) {
  return reduce(v, [](Vector a, Vector b) { return a + b; });
}

template <typename Vector>
GECOR_INLINE auto max_of_lanes(Vector v) {
  return reduce(v, [](Vector a, Vector b) { return max(a, b); });
}

template <typename Vector>
GECOR_INLINE Vector load(const void* from) {
  Vector v;
  std::memcpy(&v, from, sizeof v);
  return v;
}

template <typename Vector>
GECOR_INLINE void store(void* to, Vector v) {
  std::memcpy(to, &v, sizeof v);
}

// Hides where a value came from, so that GCC neither loads it twice nor reorders the sum it is in.
template <typename Vector>
GECOR_INLINE Vector in_register(Vector v) {
#if defined(__AVX2__) && GECOR_VECTOR_BYTES == 32
  asm("" : "+x"(v));
#elif defined(__AVX512F__) && GECOR_VECTOR_BYTES == 64
  asm("" : "+v"(v));
#endif
  return v;
}

// Copies fewer than kLanes elements in pieces of fixed sizes, which needs no call to memcpy.
template <typename Element>
GECOR_INLINE void copy_few(void* to, const void* from, int count) {
  size_t done = 0;
  GECOR_UNROLL
  for (int piece = kLanes / 2; piece > 0; piece /= 2) {
    if (count & piece) {
      std::memcpy(static_cast<char*>(to) + done, static_cast<const char*>(from) + done,
                  piece * sizeof(Element));
      done += piece * sizeof(Element);
    }
  }
}

// A place is where in some arrays one vector lies. `fresh` fills the lanes that a sum must not see.
struct WholePlace {
  ptrdiff_t index;

  template <typename Vector = Floats, typename Element>
  GECOR_INLINE Vector read(const Element* array) const {
    return load<Vector>(array + index);
  }
  template <typename Element, typename Vector>
  GECOR_INLINE void write(Element* array, Vector v) const {
    store(array + index, v);
  }
  template <typename Vector>
  GECOR_INLINE Vector fresh(Vector v, Vector) const {
    return v;
  }
};

// The last kLanes elements, of which the first `seen` belong to the place before as well.
struct LastPlace : WholePlace {
  int seen;

  explicit LastPlace(int size) : WholePlace{size - kLanes}, seen(-size & (kLanes - 1)) {}

  template <typename Vector>
  GECOR_INLINE Vector fresh(Vector v, Vector fill) const {
    return lane_numbers() >= seen ? v : fill;
  }
};

// The whole of an array that is shorter than a vector.
struct ShortPlace {
  static constexpr ptrdiff_t index = 0;
  int size;

  template <typename Vector = Floats, typename Element>
  GECOR_INLINE Vector read(const Element* array) const {
    Vector v = {};
    copy_few<Element>(&v, array, size);
    return v;
  }
  template <typename Element, typename Vector>
  GECOR_INLINE void write(Element* array, Vector v) const {
    copy_few<Element>(array, &v, size);
  }
  template <typename Vector>
  GECOR_INLINE Vector fresh(Vector v, Vector fill) const {
    return lane_numbers() < size ? v : fill;
  }
};

// Calls visit(place) for each place in an array, from left to right.
template <typename Visit>
GECOR_INLINE void for_each_place(int size, Visit visit) {
  if (size < kLanes) return visit(ShortPlace{size});
  for (ptrdiff_t i = 0; i <= size - kLanes; i += kLanes) visit(WholePlace{i});
  if (size % kLanes != 0) visit(LastPlace(size));
}

// Writes compute(place) to each place in `out`, which `compute` may read: the last place overlaps
// its neighbour, so it is computed first and written last.
template <typename Element, typename Compute>
GECOR_INLINE void fill_places(Element* out, int size, Compute compute) {
  if (size < kLanes) {
    const ShortPlace all{size};
    return all.write(out, compute(all));
  }
  const LastPlace last(size);
  const auto ending = compute(last);
  for (WholePlace place{0}; place.index < last.index; place.index += kLanes) {
    place.write(out, compute(place));
  }
  last.write(out, ending);
}

}  // namespace
}  // namespace gecor
