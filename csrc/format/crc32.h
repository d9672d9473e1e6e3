#pragma once

#include <cstdint>
#include <string_view>

namespace gecor {

// The CRC-32 of zlib.
uint32_t crc32(std::string_view bytes);

}  // namespace gecor
