#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/connection.hpp"

namespace jobmeta::inline v0_2 {

/// A program to run where the scheduler is. No shell reads its words.
struct Invocation {
  Command command{};
  std::vector<std::string> unset{};  ///< Variables that it must not see; `SQUEUE_*` is all that start so.
  std::vector<std::string> set{};    ///< `NAME=value`, set after those are gone.
  std::string input{};
  std::string name{};  ///< What messages call it, if not the command's first word.

  bool operator==(const Invocation&) const = default;
};

/// What a program did.
struct ProgramResult {
  std::string program{};
  int status = 0;  ///< 128 plus the signal's number if one ended it.
  std::string output{};
  std::string errors{};

  [[nodiscard]] bool ok() const { return status == 0; }

  [[nodiscard]] bool says(std::string_view phrase) const {
    return detail::contains(output, phrase) || detail::contains(errors, phrase);
  }

  /// The lines of the output that are not empty. They last as long as this result.
  [[nodiscard]] std::vector<std::string_view> lines() const& { return detail::split(output, "\r\n"); }
  void lines() const&& = delete;

  /// The end of all that it printed.
  [[nodiscard]] std::string words() const {
    constexpr std::size_t longest = 4000;
    const std::string all(detail::trim(detail::cat({detail::trim(errors), "\n", detail::trim(output)})));
    return all.empty() ? "(no message)" : all.substr(all.size() > longest ? all.size() - longest : 0);
  }

  [[nodiscard]] std::string failure() const {
    return detail::cat({program, " failed with status ", status, ": ", words()});
  }

  /// Throws SchedulerError with the program's own message if it failed.
  void check() const {
    if (!ok()) throw SchedulerError(failure());
  }

  /// The output, after check().
  std::string checked() const {
    check();
    return output;
  }
};

}  // namespace jobmeta::inline v0_2
