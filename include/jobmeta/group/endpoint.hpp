#pragma once

#include <arpa/inet.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/port.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"

namespace jobmeta::inline v0_2 {

/// A TCP port, from 1 to 65535.
using Port = std::uint16_t;

/// Whether `text` is a numeric IPv4 or IPv6 address, with or without a zone.
[[nodiscard]] inline bool is_ip_address(TextView text) {
  const std::string address(detail::take_until(text, '%'));
  in6_addr parsed{};
  return ::inet_pton(detail::contains(address, ':') ? AF_INET6 : AF_INET, address.c_str(), &parsed) == 1;
}

/// Whether `address` lies in 169.254.0.0/16 or fe80::/10, which other hosts cannot rely on.
[[nodiscard]] constexpr bool is_link_local(TextView address) {
  if (address.starts_with("169.254.")) return true;
  const bool has_full_first_group = address.size() > 4 && address[4] == ':';
  return has_full_first_group && detail::equal_ignoring_case(address.substr(0, 2), "fe") &&
         detail::contains("89abAB", address[2]);
}

namespace detail {

constexpr bool is_loopback(std::string_view address) {
  return address.starts_with("127.") || address == "::1";
}

}  // namespace detail

/// Where to connect: a host name or address (without brackets), and a port.
struct Endpoint {
  std::string host;
  Port port = 0;

  /// Reads `host:port` or `[v6]:port`, after an optional `scheme://`. Throws InputError.
  [[nodiscard]] static Endpoint parse(TextView text) {
    const std::size_t scheme_end = text.find("://");
    const std::string_view rest = text.substr(scheme_end == detail::npos ? 0 : scheme_end + 3);
    const std::size_t colon = rest.rfind(':');
    std::string_view host = rest.substr(0, colon);
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (bracketed) host = host.substr(1, host.size() - 2);
    const Port port =
        colon == detail::npos ? Port{0} : detail::parse_port(rest.substr(colon + 1)).value_or(0);
    if (port == 0 || !detail::is_host_name(host) || bracketed != detail::contains(host, ':')) {
      throw InputError(detail::cat({"expected host:port or [IPv6 address]:port, found ", excerpt(text)}));
    }
    return {std::string(host), port};
  }

  /// `host:port`, with an IPv6 address in brackets.
  [[nodiscard]] std::string text() const {
    return detail::contains(host, ':') ? detail::cat({"[", host, "]:", port})
                                       : detail::cat({host, ":", port});
  }

  /// `tcp://host:port`.
  [[nodiscard]] std::string url(TextView scheme = "tcp") const {
    return detail::cat({scheme, "://", text()});
  }

  bool operator==(const Endpoint&) const = default;
};

}  // namespace jobmeta::inline v0_2
