#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/member.hpp"
#include "jobmeta/group/valohai/detail/roster.hpp"

namespace jobmeta::inline v0_2::detail {

/// Writes Valohai's schema to `Out`, which takes the calls of a DocumentBuilder. If the group came from a
/// file, each map also gets the keys that it had there and that have not been written, so none is lost.
template <class Out>
class GroupWriter {
 public:
  /// Opens the top-level map.
  GroupWriter(const Group& group, Out& out)
      : group_(group), roster_(GroupAccess::facts(group).roster.get()), out_(out) {
    out_.begin_map();
  }

  /// Names the next value of the open map. The name must be a literal.
  Out& key(std::string_view name) {
    written_.push_back(name);
    return out_.key(name);
  }

  void write_config() {
    write_map(key("config"), find(root(), "config"), [&] {
      key("group_name").text(group_.name());
      key("member_id").text(group_.self().member_id);
      key("required_count").literal(group_.required_count());
    });
  }

  /// `write_first(member)` may add keys at the start of each member's map.
  template <class WriteFirst>
  void write_members(const WriteFirst& write_first) {
    const Members members = group_.members();
    key("members").begin_list();
    for (std::size_t position = 0; position < members.size(); ++position) {
      const Member member = members[position];
      const Original original = roster_ != nullptr ? Original(roster_->entry(position)) : std::nullopt;
      write_map(out_, original, [&] {
        write_first(member);
        write_member(member, original);
      });
    }
    out_.end();
  }

  void write_self() {
    const Original original = find(root(), "self");
    write_map(key("self"), original, [&] { write_member(group_.self(), original); });
  }

  /// Closes the top-level map.
  void finish() { end_map(root(), 0); }

 private:
  using Original = std::optional<Document::Node>;  // The map in the file that is being written anew.

  static Original find(const Original& map, std::string_view name) {
    return map ? map->find(name) : std::nullopt;
  }
  Original root() const { return roster_ != nullptr ? Original(roster_->document.root()) : std::nullopt; }

  template <class WriteKeys>
  void write_map(Out& place, const Original& original, const WriteKeys& write_keys) {
    const std::size_t first_key = written_.size();
    place.begin_map();
    write_keys();
    end_map(original, first_key);
  }

  void end_map(const Original& original, std::size_t first_key) {
    if (original) {
      const auto own_keys = std::span(written_).subspan(first_key);
      for (const Document::Node value : *original) {
        if (std::ranges::find(own_keys, value.key()) == own_keys.end()) out_.key(value.key()).copy(value);
      }
    }
    written_.resize(first_key);
    out_.end();
  }

  void write_member(const Member& member, const Original& original) {
    if (member.announce_time) key("announce_time").text(member.announce_time->text());
    if (member.identity) key("identity").text(*member.identity);
    if (member.job_id) key("job_id").text(*member.job_id);
    key("member_id").text(member.member_id);
    write_map(key("network"), find(original, "network"), [&] { write_network(member); });
  }

  void write_network(const Member& member) {
    const auto repeated = std::ranges::adjacent_find(member.exposed_ports, {}, &PortMapping::host_port);
    if (repeated != member.exposed_ports.end()) {
      throw ValueError(
          cat({"member ", excerpt(member.member_id), " exposes port ", repeated->host_port, " twice"}));
    }
    key("exposed_ports").begin_map();
    for (const PortMapping port : member.exposed_ports)
      out_.key(Piece(port.host_port).view()).text(Piece(port.container_port).view());
    out_.end();
    if (member.local_ips.empty() && member.host) {
      write_ips("local_ips", {*member.host});
    } else {
      write_ips("local_ips", member.local_ips);
    }
    write_ips("public_ips", member.public_ips);
  }

  void write_ips(std::string_view name, const std::vector<std::string>& ips) {
    key(name).begin_list();
    for (const std::string& ip : ips) out_.text(ip);
    out_.end();
  }

  const Group& group_;
  const Roster* roster_;
  Out& out_;
  std::vector<std::string_view> written_;  // The keys of the open maps, from the outermost on.
};

template <class Out>
void write_group(const Group& group, Out& out) {
  GroupWriter writer(group, out);
  writer.write_config();
  writer.write_members([](const Member& /*member*/) {});
  writer.write_self();
  writer.finish();
}

}  // namespace jobmeta::inline v0_2::detail
