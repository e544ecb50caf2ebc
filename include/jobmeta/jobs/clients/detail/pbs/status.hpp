#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"

// The ids and the output of `qstat -f`, on PBS Pro and on Torque.
namespace jobmeta::inline v0_2::detail::pbs {

/// `17`, `17.head`, the array `17[].head` or its element `17[2].head`, perhaps with `@server` after it.
struct Id {
  std::string_view number;
  bool has_brackets = false;
  std::optional<int> element{};
  std::string_view server{};  ///< The one that gave the number.

  static std::optional<Id> parse(std::string_view text) {
    text = take_until(text, '@');
    Id id{take_while(text, decimal_digits)};
    id.has_brackets = skip(text, "[");
    if (id.has_brackets && !skip(text, "]")) {
      id.element = parse_integer<int>(take_while(text, decimal_digits));
      if (!id.element || !skip(text, "]")) return std::nullopt;
    }
    if (id.number.empty() || !(text.empty() || skip(text, "."))) return std::nullopt;
    id.server = text;
    return id;
  }

  [[nodiscard]] bool is_array() const { return has_brackets && !element; }

  /// That of the job, or of the whole array.
  [[nodiscard]] std::string whole() const {
    return cat({number, has_brackets ? "[]" : "", server.empty() ? "" : ".", server});
  }

  /// The same without the server's domain.
  [[nodiscard]] std::string short_form() const {
    return cat({number, has_brackets ? "[]." : ".", address().server});
  }

  /// The programs take a server's name with or without its domain.
  [[nodiscard]] JobAddress address() const {
    return {std::string(number), lowered(server.substr(0, server.find('.'))), element};
  }
};

struct Status {
  Id id;
  Fields attributes{};

  [[nodiscard]] std::string_view operator[](std::string_view name) const { return attributes[name]; }

  /// Only Torque has this attribute, or this state.
  [[nodiscard]] bool is_pro() const {
    return !attributes.has("fault_tolerant") && attributes["job_state"] != "C";
  }

  /// PBS Pro makes up an element that is yet to start or is gone, from the attributes of its array.
  [[nodiscard]] bool is_made_up() const { return is_pro() && id.element && !attributes.has("array_index"); }

  /// Of an element that is made up, whether any of its array did.
  [[nodiscard]] bool has_started() const { return !start_time().empty() || attributes.has("exec_host"); }

  [[nodiscard]] std::string_view start_time() const { return attributes[is_pro() ? "stime" : "start_time"]; }
  [[nodiscard]] std::string_view end_time() const { return attributes[is_pro() ? "obittime" : "comp_time"]; }
  [[nodiscard]] std::string_view exit_status() const {
    return attributes[is_pro() ? "Exit_status" : "exit_status"];
  }
};

/// A record is a heading and indented `name = value` lines. A value goes on in lines that start with a tab.
inline std::vector<Status> read_statuses(const ProgramResult& result) {
  std::vector<Status> statuses;
  std::string* value = nullptr;
  for (std::string_view line : result.lines()) {
    if (skip(line, "\t")) {
      if (value != nullptr) *value += line;
      continue;
    }
    value = nullptr;
    const std::size_t sign = line.find(" = ");
    if (skip(line, "Job Id: ")) {
      if (const std::optional<Id> id = Id::parse(trim(line))) statuses.push_back({*id});
    } else if (!statuses.empty() && line.starts_with("    ") && sign != npos) {
      value = statuses.back().attributes.add(trim(line.substr(0, sign)), line.substr(sign + 3));
    }
  }
  return statuses;
}

}  // namespace jobmeta::inline v0_2::detail::pbs
