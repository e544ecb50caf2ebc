#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/dialects/detail/ignored_directives.hpp"
#include "jobmeta/script/shell/detail/reachability.hpp"
#include "jobmeta/script/shell/detail/shell_lines.hpp"

// The shell code that a site or a caller adds to a script.
namespace jobmeta::inline v0_2::detail {

/// Room that spares most scripts from growing as they are written.
inline constexpr std::size_t usual_script_bytes = 512;

/// Throws ValueError if the scheduler would ignore a directive of the `extra` text, or if what follows
/// would not run after it.
inline void check_extra(const ComputerData& computer, std::string_view extra, bool is_followed) {
  if (extra.empty()) return;
  for_resource("extra", [&] {
    if (is_followed && !runs_on_to_next_line(extra)) {
      throw ValueError(
          "the command would be lost or misread after this text, which exits or leaves something open");
    }
    const std::string& pragma = computer.options.pragma;
    if (computer.dialect) {
      refuse_ignored_directives(*computer.dialect, extra, false);
    } else if (pragma.starts_with('#') && trim(pragma).size() > 1) {
      refuse_ignored_directives({.pragma = pragma}, extra, false);
    }
  });
}

}  // namespace jobmeta::inline v0_2::detail
