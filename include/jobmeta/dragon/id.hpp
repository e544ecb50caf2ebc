#pragma once

#include "jobmeta/core/language.hpp"

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "jobmeta/core/concepts.hpp"
#include "jobmeta/dragon/detail/checked.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

namespace jobmeta::inline v0_2::dragon {

/// An eight-byte ID of one kind. It converts to no other kind and to no integer; `value` is the number.
template <class Tag>
struct Id {
  std::uint64_t value = 0;

  constexpr Id() = default;

  /// Throws ValueError for a negative number.
  template <Integer T>
  JOBMETA_HOST_DEVICE constexpr explicit Id(T number) : value(detail::checked("ID", number)) {}

  constexpr auto operator<=>(const Id&) const = default;

  // These are spelled out because device code cannot use the result of <=>.
  friend JOBMETA_HOST_DEVICE constexpr bool operator<(Id a, Id b) { return a.value < b.value; }
  friend JOBMETA_HOST_DEVICE constexpr bool operator<=(Id a, Id b) { return a.value <= b.value; }
  friend JOBMETA_HOST_DEVICE constexpr bool operator>(Id a, Id b) { return a.value > b.value; }
  friend JOBMETA_HOST_DEVICE constexpr bool operator>=(Id a, Id b) { return a.value >= b.value; }

  template <OutputStream Stream>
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

  [[nodiscard]] JOBMETA_HOST_DEVICE constexpr bool contains(IdType id) const {
    return first <= id && id < end;
  }
  constexpr bool operator==(const Bounds&) const = default;
};

}  // namespace jobmeta::inline v0_2::dragon

/// \cond
template <class Tag>
struct std::hash<jobmeta::dragon::Id<Tag>> {
  std::size_t operator()(jobmeta::dragon::Id<Tag> id) const { return std::hash<std::uint64_t>{}(id.value); }
};
/// \endcond

#undef JOBMETA_HOST_DEVICE
