#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/import/detail/reading.hpp"
#include "jobmeta/script/import/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail::flux::reader {

/// A bare number is minutes.
inline std::optional<std::chrono::seconds> parse_duration(std::string_view text) {
  if (const auto milliseconds =
          text.ends_with("ms") ? Rational::parse(text.substr(0, text.size() - 2)) : std::nullopt) {
    return std::chrono::seconds((*milliseconds / 1000).ceil());
  }
  const bool is_bare = Rational::parse(text).has_value();
  const std::string_view unit = text.substr(std::min(text.size(), text.find_first_not_of("0123456789.")));
  if (!is_bare && !is_one_of(unit, {"s", "m", "h", "d"}))
    return text == "inf" ? std::optional(std::chrono::seconds(0)) : std::nullopt;
  const std::optional<Rational> seconds = parse_time(cat({text, is_bare ? "m" : ""}));
  return seconds ? std::optional(std::chrono::seconds(seconds->ceil())) : std::nullopt;
}

inline void read(Reading& reading) {
  Counts& counts = reading.counts;
  reading.take_count("-n", counts.tasks);
  reading.take_count("-c", counts.cores_per_task);
  reading.take_count("-N", counts.nodes);
  if (counts.nodes && !counts.tasks)
    reading.set("exclusive", "true", counts.line);  // Nodes alone are whole ones.
  if (ScriptOption* option = reading.take("-g")) {
    if (const auto count = reading.count_in(*option, option->value, 0); count > 0)
      reading.set("gpus_per_task", *count, *option);
  }
  if (ScriptOption* option = reading.take("-t"))
    reading.set_time(*option, parse_duration(option->value), "a number with s, m, h or d, such as 90m");
  if (ScriptOption* option = reading.take("--cwd")) reading.set("directory", option->value, *option);

  std::string conditions;
  for (ScriptOption* option : reading.take_all("--dependency")) {
    std::string_view condition = option->value;
    append_item(conditions, ",", cat({skip(condition, "afterstart") ? "after" : "", condition}));
    reading.set("dependency", conditions, *option);
  }
  for (ScriptOption* option : reading.take_all("--setattr")) {
    std::string_view value = option->value;
    skip(value, "system.");
    if (skip(value, "bank=")) {
      reading.set("account", value, *option);
    } else {
      Reading::keep(*option);
    }
  }
  for (const auto& [flag, name] : {std::array{"--output", "output"}, {"--error", "error"}}) {
    ScriptOption* option = reading.take(flag);
    if (option == nullptr) continue;
    if (is_one_of(option->value, {"none", "kvs"})) {
      Reading::keep(*option);
    } else {
      reading.set(name, option->value, *option);
    }
  }
}

inline constexpr auto known_options = std::to_array<std::string_view>({"--add-file=",
                                                                       "--bank= -B",
                                                                       "--begin-time=",
                                                                       "--broker-opts=",
                                                                       "--conf=",
                                                                       "--cores-per-slot= -c",
                                                                       "--cwd=",
                                                                       "--dependency=",
                                                                       "--dry-run",
                                                                       "--dump?",
                                                                       "--env=",
                                                                       "--env-file=",
                                                                       "--env-remove=",
                                                                       "--error=",
                                                                       "--exclusive -x",
                                                                       "--flags=",
                                                                       "--gpus-per-slot= -g",
                                                                       "--input=",
                                                                       "--job-name=",
                                                                       "--label-io -l",
                                                                       "--nodes= -N",
                                                                       "--nslots= -n",
                                                                       "--output=",
                                                                       "--queue= -q",
                                                                       "--quiet",
                                                                       "--requires=",
                                                                       "--rlimit=",
                                                                       "--setattr= -S",
                                                                       "--setopt= -o",
                                                                       "--signal=",
                                                                       "--time-limit= -t",
                                                                       "--unbuffered -u",
                                                                       "--urgency=",
                                                                       "--wrap"});
inline constexpr auto prefixes = std::to_array<std::string_view>({"FLUX_"});
inline constexpr auto patterns = std::to_array<SchedulerWord>({
    {"{{id}}", JobFact::job_id},
    {"{{name}}", JobFact::job_name},
});
inline constexpr auto programs = std::to_array<std::string_view>({"flux"});

inline constexpr Syntax syntax{.scheduler = "flux",
                               .options = {.entries = known_options, .is_getopt = false},
                               .lexing = {Lexing::Backslash::as_in_shell, Lexing::Comment::outside_quotes},
                               .needs_shebang = true,
                               .read = read,
                               .job_id_code = "flux getattr jobid",
                               .prefixes = prefixes,
                               .patterns = patterns,
                               .pattern_mark = "{{",
                               .programs = programs};

}  // namespace jobmeta::inline v0_2::detail::flux::reader
