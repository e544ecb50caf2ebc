#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// What a message says was expected where parse_port() gives nothing.
inline constexpr std::string_view port_description = "a port from 1 to 65535";

inline std::optional<std::uint16_t> parse_port(std::string_view text) {
  const std::optional<std::uint16_t> port = parse_integer<std::uint16_t>(text);
  return port == 0 ? std::nullopt : port;
}

}  // namespace jobmeta::inline v0_2::detail
