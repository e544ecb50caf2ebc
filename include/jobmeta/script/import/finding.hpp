#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2 {

/// Something that is wrong with a job script, or that cannot be carried over to another machine.
struct ScriptFinding {
  std::size_t line = 1;
  std::string cause{};
  std::string fix{};
  std::string
      name{};  ///< Of the resource, option or variable, where it is about one. A port drops it by this name.

  /// `file:line: cause; fix`.
  [[nodiscard]] std::string text(std::string_view file) const {
    return detail::cat({file, ":", line, ": ", cause, "; ", fix});
  }

  bool operator==(const ScriptFinding&) const = default;
};

}  // namespace jobmeta::inline v0_2
