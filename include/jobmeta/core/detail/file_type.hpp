#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

enum class FileType { json, yaml, other };

/// By the ending, in any letter case.
inline FileType file_type(const std::string& path) {
  const std::string name = lowered(path);
  if (name.ends_with(".json")) return FileType::json;
  return name.ends_with(".yaml") || name.ends_with(".yml") ? FileType::yaml : FileType::other;
}

inline constexpr const char* unknown_file_type = "expected a name that ends in .json, .yaml or .yml";

}  // namespace jobmeta::inline v0_2::detail
