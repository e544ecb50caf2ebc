#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/request/request.hpp"

namespace jobmeta::inline v0_2 {

/// What a dialect throws for a resource that its scheduler cannot take as it was asked for. The Computer adds
/// the value and the scheduler's name to the reason.
class Refusal : public ValueError {
 public:
  Refusal(std::string_view resource, const std::string& reason)
      : ValueError(reason, {.resource = std::string(resource)}) {}
};

/// One row of a dialect's table: a directive, and where its value comes from. Its texts are not copied, so
/// they should be literals.
struct Option {
  /// The values of a row, each for a directive of its own and already quoted. Most rows have one, or none.
  using Values = std::vector<std::string>;

  using Text = std::optional<std::string> Request::*;    ///< Written if it is set, in the dialect's quotes.
  using Count = std::optional<std::int64_t> Request::*;  ///< Written if it is set.
  using Total = std::int64_t Request::*;                 ///< Always written.
  using Switch = bool Request::*;                        ///< The flag alone, if it is true.
  using Code = Values (*)(const Request& request);       ///< For what is irregular. It may throw Refusal.

  /// The row writes nothing: another row, or the dialect's body, takes care of the resource.
  struct Elsewhere {};

  /// The scheduler cannot take the resource, for this reason.
  struct Unsupported {
    std::string_view reason;
  };

  /// The built-in resource that it expresses, if any. A machine that hides the resource, or gives it a flag,
  /// leaves the row out. Asking for a resource that has no row is an error.
  std::string_view resource{};

  std::string_view flag{};  ///< All that comes before the value, such as `--partition=` or `-q `.
  std::variant<Elsewhere, Text, Count, Total, Switch, Code, Unsupported> value{};
  std::string_view other_flag{};  ///< Another spelling, such as `-p`.

  /// Variables of the submitter's environment that would overrule the directive.
  std::array<std::string_view, 3> variables{};

  /// The unit in which the scheduler reads a time or size without one, unless that is seconds or bytes.
  std::string_view bare_unit{};

  /// Whether several such directives add up. Otherwise a second one, from the machine, is an error.
  bool adds_up = false;
};

}  // namespace jobmeta::inline v0_2
