#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Not constexpr, so that a bad argument in a constant expression is a compile error that shows this name.
[[noreturn]] inline void dragon_argument_is_out_of_range(std::string_view what, const Piece& found,
                                                         std::uint64_t first, std::uint64_t last) {
  throw ValueError(cat({what, ": expected ", first, " to ", last, ", found ", found}));
}

/// `value`, if it lies in [first, last]. Throws ValueError otherwise.
template <Integer T>
constexpr std::uint64_t checked(std::string_view what, T value, std::uint64_t first = 0,
                                std::uint64_t last = UINT64_MAX) {
  const auto bits = static_cast<std::uint64_t>(value);
  bool negative = false;
  if constexpr (std::is_signed_v<T>) negative = value < 0;
  if (negative || bits < first || bits > last) dragon_argument_is_out_of_range(what, value, first, last);
  return bits;
}

}  // namespace detail

namespace dragon {

/// An eight-byte ID of one kind. It converts to no other kind and to no integer; `value` is the number.
template <class Tag>
struct Id {
  std::uint64_t value = 0;

  constexpr Id() = default;

  /// Throws ValueError for a negative number.
  template <detail::Integer T>
  constexpr explicit Id(T number) : value(detail::checked("ID", number)) {}

  constexpr auto operator<=>(const Id&) const = default;

  template <detail::OutputStream Stream>
  friend Stream& operator<<(Stream& stream, Id id) {
    stream << id.value;
    return stream;
  }
};

using Puid = Id<struct ProcessTag>;  ///< A process.
using Cuid = Id<struct ChannelTag>;  ///< A channel.
using Muid = Id<struct PoolTag>;     ///< A memory pool.
using Guid = Id<struct GroupTag>;    ///< A group of resources.

/// The IDs from `first` up to, but without, `end`.
template <class IdType>
struct Bounds {
  IdType first;
  IdType end;

  constexpr bool contains(IdType id) const { return first <= id && id < end; }
  constexpr bool operator==(const Bounds&) const = default;
};

}  // namespace dragon
}  // namespace jobmeta::inline v0_2

template <class Tag>
struct std::hash<jobmeta::dragon::Id<Tag>> {
  std::size_t operator()(jobmeta::dragon::Id<Tag> id) const { return std::hash<std::uint64_t>{}(id.value); }
};
