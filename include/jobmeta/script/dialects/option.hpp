#pragma once

#include <array>
#include <cstddef>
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

/// Text that is not copied, and so must be a string literal. A std::string does not convert to it.
struct Literal : std::string_view {
  constexpr Literal() = default;

  template <std::size_t Size>
  constexpr Literal(const char (&text)[Size]) : std::string_view(text) {}
};

/// One row of a dialect's table: a directive, and where its value comes from.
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
    Literal reason;
  };

  /// The resource that it expresses, if any. A machine that hides the resource, or gives it a flag,
  /// leaves the row out. Asking for a resource that has no row is an error.
  Literal resource{};

  Literal flag{};  ///< All that comes before the value, such as `--partition=` or `-q `.
  std::variant<Elsewhere, Text, Count, Total, Switch, Code, Unsupported> value{};
  Literal other_flag{};  ///< Another spelling, such as `-p`.

  /// Variables of the submitter's environment that would overrule the directive.
  std::array<Literal, 3> variables{};

  /// The unit in which the scheduler reads a time or size without one, unless that is seconds or bytes.
  Literal bare_unit{};

  /// Whether several such directives add up. Otherwise a second one, from the machine, is an error.
  bool adds_up = false;
};

}  // namespace jobmeta::inline v0_2
