#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "jobmeta/core/error.hpp"

// Parameter types for text. They take what std::string_view and std::string take, but a null pointer, which
// getenv() returns for an unset variable, is a ValueError and not a crash.
namespace jobmeta::inline v0_2 {
namespace detail {

constexpr std::string_view not_null(const char* text) {
#ifdef __CUDA_ARCH__
  // nvcc silently drops the body of a kernel that could reach a throw or strlen().
  const char* end = text;
  while (*end != '\0') ++end;
  return {text, end};
#else
  if (text == nullptr) throw ValueError("expected text, found a null pointer; is a variable unset?");
  return text;
#endif
}

}  // namespace detail

/// Text that a function reads and does not keep.
class TextView : public std::string_view {
 public:
  constexpr TextView() = default;
  constexpr TextView(const char* text) : std::string_view(detail::not_null(text)) {}

  template <std::convertible_to<std::string_view> T>
  requires(!std::convertible_to<T, const char*>) constexpr TextView(const T& text) : std::string_view(text) {}
};

/// A file's name: a string or a std::filesystem::path.
class FilePath : public std::string {
 public:
  FilePath(const char* path) : std::string(detail::not_null(path)) {}
  FilePath(std::string_view path) : std::string(path) {}

  template <std::convertible_to<std::string> T>
  requires(!std::convertible_to<T, const char*>) FilePath(const T& path) : std::string(path) {}
};

}  // namespace jobmeta::inline v0_2
