#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/script_writer.hpp"

namespace jobmeta::inline v0_2::detail::lsf {

/// IBM documents no escapes, so whatever bsub or a shell behind it might interpret is refused.
inline std::string quote(std::string_view text) { return plain_quoted(text, "\"'\\`$#", "LSF"); }

inline void write_resources(ScriptWriter& out) {
  const Shape& shape = out.shape;
  if (out.writes("mpi")) out.directive({"-n ", shape.mpi});
  if (shape.nodes && out.writes("nodes") && out.writes("mpi_per_node")) {
    if (!shape.fills_nodes()) out.refuse("nodes", "it fills every host but the last, which would take fewer");
    out.directive({"-R \"span[ptile=", *shape.per_node, "]\""});
  }
  if (shape.omp > 1 && out.writes("omp")) out.directive({"-R \"affinity[core(", shape.omp, ")]\""});
  // Without a scope, the site decides whether an amount is for each task, each host or the job.
  const char* scope = shape.mpi > 1 ? "/host" : "";
  if (const auto gpus = out.gpus()) out.directive({"-gpu \"num=", *gpus, scope, "\""});
  if (const auto memory = out.mebibytes()) {
    out.directive({"-R \"rusage[mem=", *memory, "MB", scope, "]\""});
    out.directive({"-M ", *memory, "MB"});
  }
}

/// An array's indices are part of the name.
inline void write_name(ScriptWriter& out) {
  constexpr std::size_t longest_name = 4094;
  constexpr std::size_t longest_array = 255;
  const std::string name = out.text("jobname").value_or("job");
  if (name.size() > longest_name || contains_any(name, "[]")) {
    out.refuse("jobname", "a name has up to 4094 bytes and no brackets");
  }
  const auto array = out.array();
  if (!array) return out.option("-J ", "jobname");
  if (!is_alphanumeric_or(name, "._-")) {
    out.refuse("jobname", "an array's name has only letters, digits and . _ -");
  }
  if (array->ranges[0].first < 1) out.refuse("array", "indices start at 1");
  if (array->indices().size() > longest_array) out.refuse("array", "the indices take over 255 characters");
  out.directive({"-J \"", name, "[", array->indices(), "]", array->limit_suffix(), "\""});
}

inline void write(ScriptWriter& out) {
  write_resources(out);
  if (const auto time = out.seconds()) {
    const std::string clock = clock_text(divide_up(*time, 60) * 60);
    out.directive({"-W ", clock.substr(0, clock.rfind(':'))});
  }
  out.option("-q ", "queue");
  out.option("-P ", "account");
  write_name(out);
  if (out.path("output")) out.option("-oo ", "output");
  if (out.path("error")) out.option("-eo ", "error");
  constexpr Dependency::Words words{"done", "ended", "exit", "started"};
  std::string conditions;
  for (const Dependency& dependency : out.dependencies()) {
    append_item(conditions, " && ", cat({words.at(dependency.kind), "(", dependency.job, ")"}));
  }
  if (!conditions.empty()) out.directive({"-w \"", conditions, "\""});
  if (out.exclusive()) out.directive({"-x"});
  out.command({R"(cd "$LS_SUBCWD" || exit 1)"});
}

inline constexpr Scheduler scheduler{.name = "lsf",
                                     .submitter = "bsub",
                                     .pragma = "#BSUB",
                                     .tag = "-",
                                     .separator = " ",
                                     .launcher = "mpirun",
                                     .array_index = "LSB_JOBINDEX",
                                     .quote = quote,
                                     .write = write};

}  // namespace jobmeta::inline v0_2::detail::lsf
