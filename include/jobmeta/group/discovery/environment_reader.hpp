#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/port.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/endpoint.hpp"
#include "jobmeta/group/facts.hpp"
#include "jobmeta/group/hosts/counts.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"
#include "jobmeta/group/hosts/hostlist.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline std::string needs_front_end(std::string_view origin) {
  return cat({origin,
              " describes this job, but reading it needs a JSON or YAML front end; call "
              "jobmeta::discover() from <jobmeta/discover.hpp>"});
}

}  // namespace detail

/// Reads variables into facts. An unset variable gives an empty result, and a malformed one an InputError
/// that names it. The environment must outlive the reader, which serves one thread.
class EnvironmentReader {
 public:
  /// Such as Json::parse.
  using JsonParser = Document (*)(TextView text, const std::string& origin);

  explicit EnvironmentReader(const Environment& environment, JsonParser parser = nullptr)
      : environment_(&environment), parser_(parser) {}
  explicit EnvironmentReader(const Environment&&, JsonParser = nullptr) = delete;

  [[nodiscard]] const Environment& environment() const { return *environment_; }

  [[nodiscard]] bool has(TextView variable) const { return environment_->has(variable); }
  [[nodiscard]] std::string_view text(TextView variable) const {
    return environment_->get(variable).value_or("");
  }

  /// The name of the first of `variables` that is set; empty, and so itself unset, if none is.
  [[nodiscard]] std::string first_set(std::initializer_list<TextView> variables) const {
    const auto* found =
        std::find_if(variables.begin(), variables.end(), [&](TextView name) { return has(name); });
    return found == variables.end() ? "" : std::string(*found);
  }

  /// Any text, such as a job's id.
  [[nodiscard]] Fact<std::string> word(TextView variable) const {
    if (!has(variable)) return {};
    return {std::string(text(variable)), std::string(variable)};
  }

  /// A whole number from 0, such as a rank.
  [[nodiscard]] Fact<int> index(TextView variable) const { return number(variable, 0); }

  /// A whole number from 1, such as a size.
  [[nodiscard]] Fact<int> count(TextView variable) const { return number(variable, 1); }

  [[nodiscard]] Fact<std::string> host(TextView variable) const {
    if (has(variable) && !detail::is_host_name(text(variable))) fail_expected(variable, "a host name");
    return word(variable);
  }

  /// Where to connect. An IPv6 address loses its brackets.
  [[nodiscard]] Fact<std::string> address(TextView variable) const {
    Fact<std::string> found = word(variable);
    const std::string_view value = text(variable);
    if (value.starts_with('[') && value.ends_with(']')) found.value = value.substr(1, value.size() - 2);
    return found;
  }

  [[nodiscard]] Fact<Port> port(TextView variable) const {
    if (!has(variable)) return {};
    const std::optional<Port> parsed = detail::parse_port(text(variable));
    if (!parsed) fail_expected(variable, detail::port_description);
    return {parsed, std::string(variable)};
  }

  /// `host:port` or `[IPv6 address]:port`.
  [[nodiscard]] Fact<Endpoint> endpoint(TextView variable) const {
    if (!has(variable)) return {};
    try {
      return {Endpoint::parse(text(variable)), std::string(variable)};
    } catch (const InputError&) {
      fail_expected(variable, "host:port");
    }
  }

  /// For details that a group can do without, such as its cores: a malformed value gives an empty result,
  /// and a note in passed_over(). A time is in seconds since 1970.
  [[nodiscard]] Fact<int> optional_index(TextView variable) const { return optional_number(variable, 0); }
  [[nodiscard]] Fact<int> optional_count(TextView variable) const { return optional_number(variable, 1); }
  [[nodiscard]] Fact<std::chrono::sys_seconds> optional_time(TextView variable) const {
    if (!has(variable)) return {};
    const auto seconds = detail::parse_integer<std::int64_t>(detail::trim(text(variable)));
    if (seconds >= 0)
      return {std::chrono::sys_seconds(std::chrono::seconds(*seconds)), std::string(variable)};
    pass_over(mismatch(variable, "seconds since 1970"));
    return {};
  }

  [[nodiscard]] std::vector<std::string> passed_over() const { return passed_over_; }

  /// Under discover_core() there is no JSON parser.
  [[nodiscard]] bool reads_json() const { return parser_ != nullptr; }

  /// The JSON in a variable or a file, which `origin` names. Throws NoAnswerError unless reads_json().
  [[nodiscard]] Document json(TextView text, const std::string& origin) const {
    if (!reads_json()) throw NoAnswerError(detail::needs_front_end(origin));
    return parser_(text, origin);
  }

  /// A key for a port, from those of `variables` that are set.
  [[nodiscard]] Fact<std::string> key(std::initializer_list<TextView> variables) const {
    std::string values;
    std::string names;
    for (const TextView& variable : variables) {
      if (!has(variable)) continue;
      detail::append_item(values, ".", text(variable));
      detail::append_item(names, " and ", variable);
    }
    return values.empty() ? Fact<std::string>() : Fact<std::string>{values, names};
  }

  /// Names with commas or spaces between them, and ranges as Slurm writes them.
  [[nodiscard]] Hostlist hostlist(TextView variable) const { return list<Hostlist>(variable); }

  /// Counts such as `2(x3),1`.
  [[nodiscard]] Counts counts(TextView variable) const { return list<Counts>(variable); }

  /// Throws an InputError that shows the variable and its value.
  [[noreturn]] void fail_expected(TextView variable, std::string_view expected) const {
    throw InputError(mismatch(variable, expected));
  }

 private:
  std::string mismatch(std::string_view variable, std::string_view expected) const {
    return detail::cat({variable, ": expected ", expected, ", found ", excerpt(text(variable))});
  }

  void pass_over(std::string_view problem) const {
    const std::string note = detail::cat({problem, "; it is ignored"});
    if (std::find(passed_over_.begin(), passed_over_.end(), note) == passed_over_.end())
      passed_over_.push_back(note);
  }

  Fact<int> optional_number(std::string_view variable, int least) const {
    try {
      return number(variable, least);
    } catch (const InputError& error) {
      pass_over(error.what());
      return {};
    }
  }

  Fact<int> number(std::string_view variable, int least) const {
    if (!has(variable)) return {};
    const std::optional<int> parsed = detail::parse_integer<int>(detail::trim(text(variable)));
    if (!parsed || *parsed < least) fail_expected(variable, detail::cat({"a whole number from ", least}));
    return {parsed, std::string(variable)};
  }

  template <class List>
  List list(std::string_view variable) const {
    try {
      return has(variable) ? List(text(variable)) : List();
    } catch (const InputError& error) {
      throw InputError(detail::cat({variable, ": ", error.what()}));
    }
  }

  const Environment* environment_;
  JsonParser parser_;
  mutable std::vector<std::string> passed_over_;
};

}  // namespace jobmeta::inline v0_2
