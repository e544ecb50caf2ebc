#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/message.hpp"
#include "jobmeta/group/member.hpp"
#include "jobmeta/group/timestamp.hpp"
#include "jobmeta/group/valohai/detail/member_entry.hpp"

namespace jobmeta::inline v0_2::detail {

/// The members that a group file lists, left in its Document. A member's position is its place in rank order,
/// which is its rank once the group is complete.
struct Roster {
  Document document;
  std::vector<Document::Node> entries;  // In file order, like `ids` and `positions`.
  NameIndex ids;
  std::vector<std::size_t> positions;
  std::vector<std::size_t> order;  // The inverse of `positions`: the entry at each position.
  std::size_t self = 0;            // A position.
  std::optional<Timestamp> own_announce_time;
  int required_count = 0;

  std::size_t size() const { return entries.size(); }
  bool is_complete() const { return size() == static_cast<std::size_t>(required_count); }
  Document::Node entry(std::size_t position) const { return entries[order[position]]; }

  std::optional<std::size_t> position_of(std::string_view id) const {
    const std::size_t found = ids.find(id);
    return found == npos ? std::nullopt : std::optional(positions[found]);
  }

  /// What the file says of the member at `position`.
  Member member(std::size_t position) const {
    Member stated = MemberEntry(entry(position)).member();
    if (position == self && own_announce_time) stated.announce_time = own_announce_time;
    return stated;
  }

  /// For a message: how many members are present, and which.
  std::string attendance() const {
    constexpr std::size_t most_listed = 16;
    std::string present;
    for (std::size_t position = 0; position < std::min(size(), most_listed); ++position) {
      append_item(present, ", ", excerpt(ids.names()[order[position]]));
    }
    if (size() > most_listed) present += ", ...";
    return cat({size(), " of ", required_count, " members are present (", present, ")"});
  }
};

}  // namespace jobmeta::inline v0_2::detail
