#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/port.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/group/endpoint.hpp"
#include "jobmeta/group/member.hpp"
#include "jobmeta/group/timestamp.hpp"

namespace jobmeta::inline v0_2::detail {

constexpr bool can_be_address(std::string_view text) {
  return !text.empty() && !is_blank(text.front()) && !is_blank(text.back());
}

/// One member of a group file, checked and left in its Document. That allocates nothing, so loading a large
/// group does not pay for the members that nobody reads.
class MemberEntry {
 public:
  /// Throws InputError.
  explicit MemberEntry(Document::Node entry) {
    if (entry.kind() != Document::Kind::map) entry.fail_expected("a map");
    for (const Document::Node field : entry) {
      if (!field.is_null()) read_field(field);
    }
    if (id_.empty()) entry.at("member_id").fail_expected("an id");
  }

  std::string_view id() const { return id_; }

  /// The first local address that peers can use; else a loopback one; else empty.
  std::string_view address() const { return address_; }

  Member member() const {
    Member made{.member_id = std::string(id_), .announce_time = announce_time_};
    if (!address_.empty()) made.host = address_;
    made.identity = identity_;
    made.job_id = job_id_;
    if (ports_) {
      for (const Document::Node mapping : *ports_) made.exposed_ports.push_back(read_mapping(mapping));
      std::sort(made.exposed_ports.begin(), made.exposed_ports.end());
    }
    made.local_ips = texts(local_ips_);
    made.public_ips = texts(public_ips_);
    return made;
  }

 private:
  static PortMapping read_mapping(Document::Node mapping) {
    const std::optional<Port> host_port = parse_port(mapping.key());
    const std::optional<Port> container_port = parse_port(mapping.text());
    if (!host_port) mapping.fail(cat({"expected ", port_description, " as the key"}));
    if (!container_port) mapping.fail_expected(port_description);
    return {*host_port, *container_port};
  }

  static std::string_view read_ip(Document::Node item) {
    const std::string_view ip = item.text();
    if (!can_be_address(ip)) item.fail_expected("an address");
    return ip;
  }

  static std::vector<std::string> texts(const std::optional<Document::Node>& list) {
    std::vector<std::string> all;
    if (!list) return all;
    for (const Document::Node item : *list) all.emplace_back(item.text());
    return all;
  }

  void read_field(Document::Node field) {
    const std::string_view key = field.key();
    if (key == "member_id") {
      id_ = field.text();
    } else if (key == "identity") {
      identity_ = field.text();
    } else if (key == "job_id") {
      job_id_ = field.text();
    } else if (key == "announce_time") {
      announce_time_ = Timestamp::parse(field.text());
      if (!announce_time_) field.fail_expected("a time such as 2022-05-24T10:42:57");
    } else if (key == "network") {
      for (const Document::Node part : field.map()) read_network(part);
    }
  }

  void read_network(Document::Node part) {
    const std::string_view key = part.key();
    if (key == "exposed_ports") {
      // Some writers spell an empty map as an empty list.
      if (part.kind() == Document::Kind::list && part.begin() == part.end()) return;
      ports_ = part.map();
      for (const Document::Node mapping : part) read_mapping(mapping);
    } else if (key == "local_ips") {
      local_ips_ = part.list();
      for (const Document::Node item : part) consider_address(read_ip(item));
    } else if (key == "public_ips") {
      public_ips_ = part.list();
      for (const Document::Node item : part) read_ip(item);
    }
  }

  void consider_address(std::string_view ip) {
    const bool is_better = address_.empty() || (is_loopback(address_) && !is_loopback(ip));
    if (is_better && !is_link_local(ip)) address_ = ip;
  }

  std::string_view id_;
  std::string_view address_;
  std::optional<std::string_view> identity_;
  std::optional<std::string_view> job_id_;
  std::optional<Timestamp> announce_time_;
  std::optional<Document::Node> ports_;
  std::optional<Document::Node> local_ips_;
  std::optional<Document::Node> public_ips_;
};

}  // namespace jobmeta::inline v0_2::detail
