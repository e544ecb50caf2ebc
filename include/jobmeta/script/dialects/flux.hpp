#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/script_writer.hpp"

namespace jobmeta::inline v0_2::detail::flux {

/// Three quotes in a row would start a block of several lines.
inline std::string quote(std::string_view text) {
  std::string word = backslash_quoted(text);
  if (contains(word, "'''") || contains(word, "\"\"\"")) {
    throw ValueError("Flux has no way to write three quotes in a row");
  }
  return word;
}

/// A bare number would be minutes here and seconds elsewhere in Flux.
inline std::string duration_text(std::int64_t seconds) {
  if (seconds % 3600 == 0) return cat({seconds / 3600, "h"});
  return seconds % 60 == 0 ? cat({seconds / 60, "m"}) : cat({seconds, "s"});
}

inline void write(ScriptWriter& out) {
  const Shape& shape = out.shape;
  if (out.has("memory_per_node")) out.refuse("memory_per_node", "Flux has no option for memory");
  if (out.has("array")) out.refuse("array", "a batch job cannot be an array");
  if (out.writes("mpi")) out.directive({"-n ", shape.mpi});
  if (out.writes("omp")) out.directive({"-c ", shape.omp});
  if (shape.nodes && out.writes("nodes")) out.directive({"-N ", *shape.nodes});
  if (const auto gpus = out.gpus()) {
    const std::int64_t tasks = out.tasks_per_node("gpus_per_node");
    if (!shape.is_even() || *gpus % tasks != 0) {
      out.refuse("gpus_per_node", "each task must get the same whole number of GPUs");
    }
    out.directive({"-g ", *gpus / tasks});
    out.launch.options = cat({" -g ", *gpus / tasks});
  }
  if (const auto time = out.seconds()) out.directive({"-t ", duration_text(*time)});
  out.option("--queue=", "queue");
  out.option("--bank=", "account");
  out.option("--job-name=", "jobname");
  if (out.path("output")) out.option("--output=", "output");
  if (out.path("error")) out.option("--error=", "error");
  for (const Dependency& dependency : out.dependencies()) {
    out.directive({"--dependency=", Dependency::portable_words.at(dependency.kind), ":", dependency.job});
  }
  if (out.exclusive()) {
    out.tasks_per_node("exclusive");
    out.directive({"--exclusive"});
  }
}

inline constexpr Scheduler scheduler{.name = "flux",
                                     .submitter = "flux batch",
                                     .pragma = "# flux:",
                                     .tag = "--",
                                     .separator = "=",
                                     .launcher = "flux run",
                                     .quote = quote,
                                     .write = write};

}  // namespace jobmeta::inline v0_2::detail::flux
