#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/script_writer.hpp"

namespace jobmeta::inline v0_2::detail::pbs {

// What PBS Pro and Torque share.

/// Inside either kind of quotes everything is literal, and neighbouring pieces join.
inline std::string quote(std::string_view text) {
  if (!text.empty() && is_shell_inert(text)) return std::string(text);
  std::string out = "\"";
  for (const char c : text) out += c == '"' ? std::string_view(R"("'"'")") : std::string_view(&c, 1);
  return out += '"';
}

inline void write_path(ScriptWriter& out, std::string_view flag, std::string_view name, bool takes_spaces) {
  const auto path = out.path(name);
  if (!path) return;
  if (contains(*path, ':')) out.refuse(name, "what comes before a colon is taken for a host");
  if (contains_any(*path, takes_spaces ? "\t" : " \t")) out.refuse(name, "white space is refused in a path");
  out.directive({flag, out.quoted(name, *path)});
}

/// Everything but the nodes, the memory and the array.
inline void write_common(ScriptWriter& out, bool is_torque) {
  if (const auto time = out.seconds()) out.directive({"-l walltime=", clock_text(*time)});
  out.option("-q ", "queue");
  out.option("-A ", "account");
  out.option("-N ", "jobname");
  write_path(out, "-o ", "output", !is_torque);
  write_path(out, "-e ", "error", !is_torque);
  std::string conditions;
  for (const Dependency& dependency : out.dependencies()) {
    const std::string_view word = Dependency::portable_words.at(dependency.kind);
    const bool on_array = is_torque && contains(dependency.job, "[]");
    const char* suffix = !on_array ? "" : dependency.kind == Dependency::started ? "startarray" : "array";
    append_item(conditions, ",", cat({word, suffix, ":", dependency.job}));
  }
  if (!conditions.empty()) out.directive({"-W depend=", conditions});
  out.directive({"-S ", out.quoted("shebang", out.shell()[0])});
  out.command({R"(cd "$PBS_O_WORKDIR" || exit 1)"});
}

constexpr Scheduler dialect(std::string_view name, std::string_view array_index,
                            void (*write)(ScriptWriter&)) {
  return {.name = name,
          .submitter = "qsub",
          .pragma = "#PBS",
          .tag = "-",
          .separator = " ",
          .launcher = "mpirun",
          .array_index = array_index,
          .quote = quote,
          .write = write,
          .splits_at_commas = true};
}

}  // namespace jobmeta::inline v0_2::detail::pbs
