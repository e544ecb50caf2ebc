#pragma once

#include <algorithm>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2::detail {

/// Whether `c` can be in a host's name or address. None of these means anything to a shell or a host file.
constexpr bool is_host_character(char c) {
  return is_digit(c) || is_letter(c) || c == '.' || c == '-' || c == '_' || c == ':' || c == '%' ||
         !is_ascii(c);
}

constexpr bool is_host_name(std::string_view name) {
  return !name.empty() && name.size() <= limits::host_name_bytes &&
         std::all_of(name.begin(), name.end(), is_host_character) && is_utf8(name);
}

}  // namespace jobmeta::inline v0_2::detail
