#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"
#include "jobmeta/script/dialects/detail/limit_text.hpp"

// Slurm's ways of writing times, dependencies and file names.
namespace jobmeta::inline v0_2::detail::slurm {

struct Condition {
  std::string_view kind;
  std::string job;
  bool has_failed = false;
};

inline bool needs_only_one(std::string_view conditions) { return contains(conditions, '?'); }

/// Of `afterok:1:2,after:3+10` or of `afterok:1_*(unfulfilled)`.
inline std::vector<Condition> conditions_in(std::string_view text) {
  std::vector<Condition> conditions;
  if (!contains(text, ':')) return conditions;
  for (std::string_view rest : split(text, ",?")) {
    const std::string_view kind = take_until(rest, ':');
    for (std::string_view item : split(rest, ":")) {
      std::string_view job = take_while(item, "0123456789_");
      if (job.ends_with('_')) job.remove_suffix(1);
      if (!job.empty() && is_digit(job.front()))
        conditions.push_back({kind, std::string(job), item.ends_with("(failed)")});
    }
  }
  return conditions;
}

/// What the patterns of a file name stand for. Each is empty if it is not known.
struct PathFacts {
  std::string_view job{};  // An element's own number.
  std::string_view array{};
  std::string_view index{};
  std::string_view name{};
  std::string_view user{};
  std::string_view host{};
  std::string_view directory{};

  /// Nothing for a letter that is no pattern.
  std::optional<std::string_view> value_of(char letter) const {
    switch (letter) {
      case 'j':
      case 'J': return job;
      case 'A': return array;
      case 'a': return index;
      case 'x': return name;
      case 'u': return user;
      case 'N': return host.substr(0, host.find('.'));
      case 's': return "batch";
      case 'n':
      case 't': return "0";
      case 'b':
      case 'r':
      case 'S': return "";  // Only some releases know these.
      default: return std::nullopt;
    }
  }
};

/// What `%a` gives outside an array.
inline constexpr std::string_view no_index = "4294967294";

/// The file that a batch script writes to; nothing if that depends on what is not known.
inline std::optional<std::string> real_path(std::string_view pattern, const PathFacts& facts) {
  constexpr std::size_t widest = 10;
  std::string path = pattern.starts_with('/') || facts.directory.empty() ? "" : cat({facts.directory, "/"});
  // A backslash turns the patterns off, and makes the next character plain.
  const char special = contains(pattern, '\\') ? '\\' : '%';
  while (contains(pattern, special)) {
    path += take_until(pattern, special);
    if (special == '\\' || pattern.starts_with('%')) {
      path += pattern.substr(0, 1);
      pattern.remove_prefix(std::min<std::size_t>(1, pattern.size()));
      continue;
    }
    const std::string_view digits = take_while(pattern, decimal_digits);
    const auto value = pattern.empty() ? std::nullopt : facts.value_of(pattern.front());
    if (!value && digits.empty()) {
      path += '%';
      continue;
    }
    if (!value || value->empty()) return std::nullopt;
    const bool is_number = contains("jJAant", pattern.front());
    const std::size_t width =
        is_number ? std::min(parse_integer<std::size_t>(digits).value_or(0), widest) : 0;
    if (width > 0 && !is_digits(*value)) return std::nullopt;
    append_padded(path, *value, width);
    pattern.remove_prefix(1);
  }
  return path += pattern;
}

}  // namespace jobmeta::inline v0_2::detail::slurm
