#include "format/gguf.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "errors.h"
#include "format/crc32.h"
#include "text/unicode.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "model files are little-endian");

namespace gecor {
namespace {

enum ValueType : uint32_t { kUint32 = 4, kFloat32 = 6, kString = 8, kArray = 9 };
enum TensorType : uint32_t { kF32 = 0, kI8 = 24 };

constexpr uint32_t kGgufVersion = 3;
constexpr int kFormatVersion = 2;
constexpr int kAlignment = 32;
constexpr uint64_t kMaxEntries = 4096;
// Keeps a beam's scores for all words within the range of an int.
constexpr uint64_t kMaxListSize = 1 << 20;
constexpr std::string_view kScaleSuffix = ".scale";

[[noreturn]] void malformed(const std::string& cause) {
  throw ModelError("the model is malformed: " + cause);
}

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(uint64_t count, uint64_t each = 1) {
    if (count > rest_.size() / each) malformed("a field runs past the end of the file");
    const std::string_view taken = rest_.substr(0, count * each);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename T>
  T number() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view string() {
    const std::string_view text = take(number<uint64_t>());
    if (!valid_utf8(text)) malformed("a string is not UTF-8");
    return text;
  }

  void skip_value(uint32_t type) {
    uint64_t count = 1;
    if (type == kArray) {
      type = number<uint32_t>();
      count = number<uint64_t>();
      if (count > kMaxListSize) malformed("a list has too many entries");
    }
    constexpr uint8_t kSizes[] = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
    if (type == kString) {
      while (count-- > 0) string();
    } else if (type < std::size(kSizes) && kSizes[type] > 0) {
      take(count, kSizes[type]);
    } else {
      malformed("a value has an unknown type");
    }
  }

 private:
  std::string_view rest_;
};

std::string_view checked_body(std::string_view bytes) {
  if (bytes.substr(0, 4) != "GGUF") throw ModelError("not a GECOR model: it is not a GGUF file");
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(uint32_t));
  if (crc32(body) != Cursor(bytes.substr(body.size())).number<uint32_t>()) {
    throw ModelError("the checksum is wrong: the file is damaged, cut short or not a GECOR model");
  }
  return body;
}

void check_numbers(std::string_view name, std::string_view bytes, bool quantised) {
  if (quantised) {
    if (bytes.find('\x80') != bytes.npos) malformed("tensor " + quoted(name) + " holds -128");
    return;
  }
  const auto* values = reinterpret_cast<const float*>(bytes.data());
  int faults = 0;  // Counting has no branch, so it vectorises.
  for (size_t i = 0; i < bytes.size() / sizeof(float); ++i) faults += !std::isfinite(values[i]);
  if (faults > 0) malformed("tensor " + quoted(name) + " holds a number that is not finite");
}

}  // namespace

std::string quoted(std::string_view text) {
  std::string shown(text.substr(0, 40));
  std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + shown + '"';
}

Gguf::Gguf(std::string_view bytes) {
  const std::string_view body = checked_body(bytes);
  Cursor header(body);
  header.take(4);
  if (header.number<uint32_t>() != kGgufVersion) {
    throw ModelError("the model has an unknown GGUF version; upgrade gecor to read it");
  }
  const auto tensor_count = header.number<uint64_t>(), value_count = header.number<uint64_t>();
  if (tensor_count > kMaxEntries || value_count > kMaxEntries) malformed("it has too many entries");

  for (uint64_t i = 0; i < value_count; ++i) {
    const std::string_view key = header.string();
    const auto type = header.number<uint32_t>();
    const std::string_view start = header.rest();
    header.skip_value(type);
    const Value value{type, start.substr(0, start.size() - header.rest().size())};
    if (!values_.emplace(key, value).second) malformed("key " + quoted(key) + " occurs twice");
  }
  if (const int version = integer("gecor.format_version", 1, INT32_MAX); version > kFormatVersion) {
    throw ModelError("the model has format version " + std::to_string(version) +
                     ", from a newer release; upgrade gecor to read it");
  }
  if (values_.count("general.alignment")) integer("general.alignment", kAlignment, kAlignment);

  struct Entry {
    std::string_view name;
    Tensor tensor;
    uint64_t offset;
  };
  std::vector<Entry> entries(tensor_count);
  for (auto& [name, tensor, offset] : entries) {
    name = header.string();
    const auto rank = header.number<uint32_t>();
    if (rank < 1 || rank > 2) malformed("tensor " + quoted(name) + " is not a vector or a matrix");
    tensor.columns = header.number<uint64_t>();
    tensor.rows = rank == 2 ? header.number<uint64_t>() : 1;
    const auto type = header.number<uint32_t>();
    if (type != kF32 && type != kI8) malformed("tensor " + quoted(name) + " has an unknown type");
    tensor.quantised = type == kI8;
    offset = header.number<uint64_t>();
  }

  // Tensors follow one another without overlap, so that a small file cannot describe a large model.
  const auto align = [&] { header.take((header.rest().size() - body.size()) % kAlignment); };
  align();
  const size_t data_size = header.rest().size();
  for (auto& [name, tensor, offset] : entries) {
    align();
    if (offset != data_size - header.rest().size() || tensor.rows == 0 || tensor.columns == 0 ||
        tensor.columns > body.size()) {
      malformed("tensor " + quoted(name) + " is out of place");
    }
    tensor.bytes =
        header.take(tensor.rows, tensor.columns * (tensor.quantised ? 1 : sizeof(float)));
    check_numbers(name, tensor.bytes, tensor.quantised);
    if (!tensors_.emplace(name, tensor).second)
      malformed("tensor " + quoted(name) + " occurs twice");
  }
}

std::string_view Gguf::value(const std::string& key, uint32_t type) const {
  const auto found = values_.find(key);
  if (found == values_.end()) malformed(key + " is missing");
  if (found->second.type != type) malformed(key + " has the wrong type");
  return found->second.bytes;
}

int Gguf::integer(const std::string& key, int smallest, int largest) const {
  const int64_t number = Cursor(value(key, kUint32)).number<uint32_t>();
  if (number < smallest || number > largest) {
    malformed(key + " is " + std::to_string(number) + ", outside " + std::to_string(smallest) +
              " to " + std::to_string(largest));
  }
  return static_cast<int>(number);
}

float Gguf::real(const std::string& key, float smallest, float largest) const {
  const float number = Cursor(value(key, kFloat32)).number<float>();
  if (!(number >= smallest && number <= largest)) malformed(key + " is out of range");
  return number;
}

std::string_view Gguf::string(const std::string& key) const {
  return Cursor(value(key, kString)).string();
}

std::vector<std::string_view> Gguf::strings(const std::string& key) const {
  if (values_.count(key) == 0) return {};
  Cursor array(value(key, kArray));
  if (array.number<uint32_t>() != kString) malformed(key + " has the wrong type");
  std::vector<std::string_view> list(array.number<uint64_t>());
  for (std::string_view& entry : list) entry = array.string();
  return list;
}

MatrixView Gguf::matrix(const std::string& name, int rows, int columns) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) malformed("tensor " + name + " is missing");
  const Tensor& tensor = found->second;
  if (tensor.rows != static_cast<uint64_t>(rows) ||
      tensor.columns != static_cast<uint64_t>(columns)) {
    malformed("tensor " + name + " is not " + std::to_string(rows) + " by " +
              std::to_string(columns));
  }
  MatrixView view{rows, columns};
  if (tensor.quantised) {
    view.quantised = reinterpret_cast<const int8_t*>(tensor.bytes.data());
    view.scales = vector(name + std::string(kScaleSuffix), rows);
    return view;
  }
  view.values = reinterpret_cast<const float*>(tensor.bytes.data());
  return view;
}

const float* Gguf::vector(const std::string& name, int size) const {
  const auto found = tensors_.find(name);
  if (found != tensors_.end() && found->second.quantised)
    malformed("tensor " + name + " is not float32");
  return matrix(name, 1, size).values;
}

size_t Gguf::weight_count() const {
  size_t count = 0;
  for (const auto& [name, tensor] : tensors_) {
    if (name.find(kScaleSuffix) == name.npos) count += tensor.rows * tensor.columns;
  }
  return count;
}

bool Gguf::quantised() const {
  return std::any_of(tensors_.begin(), tensors_.end(),
                     [](const auto& entry) { return entry.second.quantised; });
}

}  // namespace gecor
