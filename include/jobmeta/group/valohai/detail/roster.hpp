#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/group/member.hpp"

namespace jobmeta::inline v0_2::detail {

/// Reads one member of a Valohai file. Throws InputError.
class MemberReader {
 public:
  /// Checks the entry, and copies it into `member` unless that is null.
  explicit MemberReader(Document::Node entry, Member* member = nullptr) : member_(member) {
    if (entry.kind() != Document::Kind::map) entry.fail_expected("a map");
    for (const Document::Node field : entry) {
      if (!field.is_null()) read_field(field);
    }
    if (id.empty()) entry.at("member_id").fail_expected("an id");
    if (member == nullptr) return;
    member->member_id = id;
    if (!address.empty()) member->host = std::string(address);
  }

  std::string_view id;
  std::string_view address;  // The first local one that peers can use, else a loopback one, else empty.

 private:
  void read_field(Document::Node field) {
    const std::string_view key = field.key();
    if (key == "member_id") {
      id = field.text();
    } else if (key == "identity" || key == "job_id") {
      const std::string_view text = field.text();
      if (member_ != nullptr) (key == "identity" ? member_->identity : member_->job_id) = std::string(text);
    } else if (key == "announce_time") {
      const std::optional<Timestamp> time = Timestamp::parse(field.text());
      if (!time) field.fail_expected("a time such as 2022-05-24T10:42:57");
      if (member_ != nullptr) member_->announce_time = time;
    } else if (key == "network") {
      for (const Document::Node part : field.map()) {
        if (part.key() == "exposed_ports") read_ports(part);
        if (part.key() == "local_ips" || part.key() == "public_ips") {
          read_ips(part, part.key() == "local_ips");
        }
      }
    }
  }

  void read_ports(Document::Node map) {
    if (map.kind() == Document::Kind::list && map.begin() == map.end()) return;  // Some writers' empty map.
    for (const Document::Node mapping : map.map()) {
      const Port host_port = parse_port(mapping.key()).value_or(0);
      const Port container_port = parse_port(mapping.text()).value_or(0);
      if (host_port == 0) mapping.fail(cat({"expected ", port_description, " as the key"}));
      if (container_port == 0) mapping.fail_expected(port_description);
      if (member_ != nullptr) member_->exposed_ports.push_back({host_port, container_port});
    }
    if (member_ != nullptr) std::sort(member_->exposed_ports.begin(), member_->exposed_ports.end());
  }

  void read_ips(Document::Node list, bool is_local) {
    for (const Document::Node item : list.list()) {
      const std::string_view ip = item.text();
      if (ip.empty() || trim(ip).size() != ip.size()) item.fail_expected("an address");
      const bool is_better = address.empty() || (is_loopback(address) && !is_loopback(ip));
      if (is_local && is_better && !is_link_local(ip)) address = ip;
      if (member_ != nullptr) (is_local ? member_->local_ips : member_->public_ips).emplace_back(ip);
    }
  }

  Member* member_;
};

/// The members that a group file lists, left in its Document. It must stay where it is built.
struct Roster {
  explicit Roster(Document source) : document(std::move(source)) {}
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  Document document;
  std::vector<Document::Node> entries;  // In file order, like `ids` and `positions`.
  NameIndex ids;
  std::vector<std::size_t> positions;  // In rank order, which is the rank once the group is complete.
  std::vector<std::size_t> order;      // The inverse: the entry at each position.
  std::size_t self = 0;                // A position.
  std::optional<Timestamp> own_announce_time;
  int required_count = 0;

  bool complete() const { return entries.size() == static_cast<std::size_t>(required_count); }

  /// The position of the member with this id; npos if there is none.
  std::size_t position_of(std::string_view id) const {
    const std::size_t entry = ids.find(id);
    return entry == npos ? npos : positions[entry];
  }

  /// What the file says of the member at `position`.
  Member member(std::size_t position) const {
    Member member;
    MemberReader(entries[order[position]], &member);
    if (position == self && own_announce_time) member.announce_time = own_announce_time;
    return member;
  }
};

}  // namespace jobmeta::inline v0_2::detail
