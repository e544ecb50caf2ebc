#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/document_builder.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/member.hpp"
#include "jobmeta/group/valohai/detail/roster.hpp"

namespace jobmeta::inline v0_2::detail {

/// Writes the parts of Valohai's schema into a builder's open map. If the group came from a file, each map
/// also gets the keys that it had there and that have not been written, so none is lost.
class GroupWriter {
 public:
  GroupWriter(const Group& group, DocumentBuilder& out)
      : group_(group), roster_(GroupAccess::facts(group).roster.get()), out_(out) {}

  void write_config() {
    out_.key("config").begin_map();
    out_.key("group_name").text(group_.name());
    out_.key("member_id").text(group_.self().member_id);
    out_.key("required_count").literal(group_.required_count());
    keep_other_keys(find(root(), "config"));
    out_.end();
  }

  /// `write_first(member)` may add keys at the start of each member's map.
  template <class WriteFirst>
  void write_members(const WriteFirst& write_first) {
    const Members members = group_.members();
    out_.key("members").begin_list();
    for (std::size_t position = 0; position < members.size(); ++position) {
      const Member member = members[position];
      out_.begin_map();
      write_first(member);
      write_member(member, roster_ != nullptr ? Original(roster_->entry(position)) : std::nullopt);
      out_.end();
    }
    out_.end();
  }

  void write_self() {
    out_.key("self").begin_map();
    write_member(group_.self(), find(root(), "self"));
    out_.end();
  }

  void keep_other_top_level_keys() { keep_other_keys(root()); }

 private:
  using Original = std::optional<Document::Node>;  // The map in the file that is being written anew.

  static Original find(const Original& map, std::string_view key) {
    return map ? map->find(key) : std::nullopt;
  }
  Original root() const { return roster_ != nullptr ? Original(roster_->document.root()) : std::nullopt; }

  void keep_other_keys(const Original& map) {
    if (map) out_.fill_from(*map);
  }

  void write_member(const Member& member, const Original& original) {
    if (member.announce_time) out_.key("announce_time").text(member.announce_time->text());
    if (member.identity) out_.key("identity").text(*member.identity);
    if (member.job_id) out_.key("job_id").text(*member.job_id);
    out_.key("member_id").text(member.member_id);
    write_network(member, find(original, "network"));
    keep_other_keys(original);
  }

  void write_network(const Member& member, const Original& original) {
    out_.key("network").begin_map();
    out_.key("exposed_ports").begin_map();
    for (const PortMapping port : member.exposed_ports)
      out_.key(cat({port.host_port})).text(cat({port.container_port}));
    out_.end();
    write_ips("local_ips",
              member.local_ips.empty() && member.host ? std::vector{*member.host} : member.local_ips);
    write_ips("public_ips", member.public_ips);
    keep_other_keys(original);
    out_.end();
  }

  void write_ips(std::string_view key, const std::vector<std::string>& ips) {
    out_.key(key).begin_list();
    for (const std::string& ip : ips) out_.text(ip);
    out_.end();
  }

  const Group& group_;
  const Roster* roster_;
  DocumentBuilder& out_;
};

}  // namespace jobmeta::inline v0_2::detail
