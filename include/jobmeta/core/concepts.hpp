#pragma once

#include "jobmeta/core/language.hpp"

#include <concepts>

// What the library's templates take.
namespace jobmeta::inline v0_2 {

/// Any integer type but bool and char, which are rarely meant as numbers.
template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char> && sizeof(T) <= 8;

/// A std::istream, without the cost of its header.
template <class T>
concept InputStream = requires(T& stream) {
  stream.rdbuf()->sgetc();
};

/// A std::ostream, without the cost of its header.
template <class T>
concept OutputStream = requires(T& stream) {
  stream.tellp();
};

}  // namespace jobmeta::inline v0_2
