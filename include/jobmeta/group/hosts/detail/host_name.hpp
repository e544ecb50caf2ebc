#pragma once

#include <cstddef>
#include <string_view>

#include "jobmeta/core/detail/invisible.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2::detail {

/// None of these means anything to a shell or a host file.
constexpr bool is_ascii_host_character(char c) {
  return is_digit(c) || c == '.' || is_letter(c) || c == '-' || c == '_' || c == ':' || c == '%';
}

/// Whether `c` can be in a host's name or address.
constexpr bool is_host_character(char c) { return is_ascii_host_character(c) || !is_ascii(c); }

/// How many bytes at the start of `text` can be part of a host's name.
constexpr std::size_t host_name_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && is_ascii_host_character(text[size])) ++size;
  while (size < text.size() && is_host_character(text[size]) && invisible_at(text.substr(size)) == nullptr)
    ++size;
  return size;
}

constexpr bool is_host_name(std::string_view name) {
  if (name.empty() || name.size() > limits::host_name_bytes) return false;
  while (!name.empty() && is_ascii_host_character(name.front())) name.remove_prefix(1);
  return name.empty() || (host_name_size(name) == name.size() && is_utf8(name));
}

}  // namespace jobmeta::inline v0_2::detail
