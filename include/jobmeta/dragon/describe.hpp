#pragma once

#include "jobmeta/core/language.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/dragon/ranges.hpp"

namespace jobmeta::inline v0_2::dragon {

/// The ranges that hold an ID. Dragon's ranges overlap, so there can be several, or none.
class Description {
 public:
  struct Match {
    std::string_view range;
    std::optional<std::uint64_t> node_index;  ///< Empty if the range does not tie its IDs to nodes.
  };

  template <class Tag>
  constexpr explicit Description(Id<Tag> id) {
    for (const auto& range : ranges::like(id)) {
      if (range.contains(id)) matches_.at(size_++) = {range.name, range.node_of(id)};
    }
  }

  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr const Match* begin() const { return matches_.data(); }
  [[nodiscard]] constexpr const Match* end() const { return matches_.data() + size_; }

  /// For people: "local services channel of node 3".
  [[nodiscard]] std::string text() const {
    std::string out;
    for (const Match& match : *this) {
      detail::append_item(out, "; ", match.range);
      if (match.node_index) detail::append(out, {" of node ", *match.node_index});
    }
    return out.empty() ? "in no range" : out;
  }

 private:
  std::array<Match, 3> matches_{};
  std::size_t size_ = 0;
};

/// Every range that holds `id`, each with the node that owns it there.
template <class Tag>
[[nodiscard]] constexpr Description describe(Id<Tag> id) {
  return Description(id);
}

}  // namespace jobmeta::inline v0_2::dragon
