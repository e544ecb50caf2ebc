#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/dialects/detail/limit_text.hpp"
#include "jobmeta/script/import/detail/reading.hpp"
#include "jobmeta/script/import/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail::lsf::reader {

/// Without a unit, the site's LSF_UNIT_FOR_LIMITS counts, and without a scope the site decides on that too.
inline bool read_memory(Reading& reading, ScriptOption& option, std::string_view amount) {
  const std::optional<std::int64_t> mebibytes = parse_mebibytes(take_until(amount, '/'), "");
  const bool is_one_slot = reading.counts.slots.value_or(1) == 1;
  if (!mebibytes) {
    reading.leave_unknown(option, "memory_per_node", "is in a unit that the site chooses",
                          "give memory_per_node or memory_per_core");
  } else if (amount == "host" || (amount.empty() && is_one_slot)) {
    reading.set_mebibytes("memory_per_node", *mebibytes, option);
  } else if (amount == "task") {
    reading.set_mebibytes("memory_per_core", divide_up(*mebibytes, reading.counts.cores_per_task.value_or(1)),
                          option);
  } else if (amount == "job") {
    reading.job_mebibytes = {*mebibytes, &option};
  } else {
    reading.leave_unknown(option, "memory_per_node",
                          "is for each slot, each host or the job, as the site chooses",
                          "give memory_per_node or memory_per_core");
  }
  return option.is_used;
}

/// Reads one `name[content]` of a resource requirement. Returns whether it has a portable meaning.
inline bool read_section(Reading& reading, ScriptOption& option, std::string_view name,
                         std::string_view content) {
  Counts& counts = reading.counts;
  if (name == "select") {
    const ReadSetting* earlier = reading.find("constraint");
    reading.set("constraint",
                earlier != nullptr ? cat({"(", earlier->text, ") && (", content, ")"}) : std::string(content),
                option);
    return true;
  }
  if (name == "span" && content == "hosts=1") {
    counts.nodes = 1;
    return true;
  }
  if (name == "span" && skip(content, "ptile=") && is_digits(content)) {
    counts.tasks_per_node = reading.count_in(option, content);
    return true;
  }
  if (name == "affinity" && skip(content, "core(") && content.ends_with(')') &&
      is_digits(content.substr(0, content.size() - 1))) {
    counts.cores_per_task = reading.count_in(option, content.substr(0, content.size() - 1));
    return true;
  }
  return name == "span" && content.starts_with("block=");
}

inline void read_requirements(Reading& reading) {
  ScriptOption* reservation = nullptr;
  std::string_view amount;
  for (ScriptOption* option : reading.take_all("-R")) {
    for (std::string_view rest = trim(option->value); !rest.empty(); rest = trim(rest)) {
      const std::string_view name = trim(take_until(rest, '['));
      std::string_view content = take_until(rest, ']');
      if (name == "rusage" && skip(content, "mem=") && !contains_any(content, ":,")) {
        reservation = option;
        amount = content;
      } else if (!read_section(reading, *option, name, content)) {
        Reading::keep(*option);
      }
    }
  }
  // The limit adds nothing to a reservation.
  ScriptOption* limit = reading.take("-M");
  ScriptOption* by_host = reading.take("-hl");
  if (reservation != nullptr && read_memory(reading, *reservation, amount)) return;
  if (reservation == nullptr && limit != nullptr &&
      read_memory(reading, *limit, limit->value + (by_host != nullptr ? "/host" : "")))
    return;
  for (ScriptOption* option : {limit, by_host}) {
    if (option != nullptr) Reading::keep(*option);
  }
}

/// With `affinity`, -n counts tasks. Without it, it may as well count the cores of fewer.
inline void read_counts(Reading& reading) {
  Counts& counts = reading.counts;
  reading.take_count("-nnodes", counts.nodes);
  if (counts.nodes) reading.set("book_by", "nodes", counts.line);
  if (ScriptOption* option = reading.take("-n")) {
    counts.line = option->line;
    if (contains(option->value, ',')) {
      reading.leave_unknown(*option, "mpi", "leaves the number of slots open", "give the counts yourself");
    } else {
      counts.slots = reading.count_in(*option, option->value);
    }
  }
  read_requirements(reading);
  if (counts.slots && counts.tasks_per_node) counts.nodes = divide_up(*counts.slots, *counts.tasks_per_node);
  counts.has_equal_nodes = false;
  if (counts.cores_per_task) counts.tasks = std::exchange(counts.slots, std::nullopt);
}

inline void read_gpus(Reading& reading) {
  ScriptOption* option = reading.take("-gpu");
  if (option == nullptr) return;
  std::string_view count = "1";
  for (std::string_view part : split(option->value, ":")) {
    if (skip(part, "num=")) {
      count = part;
    } else if (skip(part, "gmodel=")) {
      reading.set("gpu_type", part, *option);
    } else if (part != "-") {
      Reading::keep(*option);
    }
  }
  const std::optional<std::int64_t> number = reading.count_in(*option, take_until(count, '/'));
  if (number) reading.set(count == "task" ? "gpus_per_task" : "gpus_per_node", *number, *option);
}

/// `name[1-9:2]%4` is an array.
inline void read_name(Reading& reading) {
  ScriptOption* option = reading.take("-J");
  if (option == nullptr) return;
  std::string_view rest = option->value;
  reading.set("jobname", take_until(rest, '['), *option);
  const std::string_view indices = take_until(rest, ']');
  if (!indices.empty()) reading.set("array", cat({indices, rest}), *option);
}

/// `done(1) && ended(2)`.
inline void read_dependencies(Reading& reading) {
  constexpr std::array<Named<std::string_view>, 4> kinds{
      {{"done", "afterok"}, {"ended", "afterany"}, {"exit", "afternotok"}, {"started", "after"}}};
  ScriptOption* option = reading.take("-w");
  if (option == nullptr) return;
  std::string conditions;
  for (std::string_view condition : split(option->value, " &")) {
    const auto* kind = std::ranges::find(kinds, take_until(condition, '('), &Named<std::string_view>::name);
    if (kind == kinds.end() || !condition.ends_with(')')) return Reading::keep(*option);
    append_item(conditions, ",", cat({kind->value, ":", condition.substr(0, condition.size() - 1)}));
  }
  reading.set("dependency", conditions, *option);
}

inline void read_switches(Reading& reading) {
  MailEvents events;
  for (ScriptOption& option : reading.options) {
    if (is_one_of(option.flag, {"-r", "-rn"})) {
      reading.set("requeue", option.flag == "-r" ? "true" : "false", option);
    } else if (is_one_of(option.flag, {"-B", "-N", "-Ne"})) {
      events = {events.begin || option.flag == "-B", events.end || option.flag == "-N",
                events.fail || option.flag != "-B"};
      reading.set("mail_on", events.text("begin", "end", "fail", ","), option);
    } else if (is_one_of(option.flag, {"-o", "-oo", "-e", "-eo"})) {
      reading.set(option.flag[1] == 'o' ? "output" : "error", option.value, option);
    } else {
      continue;
    }
    option.is_seen = option.is_used = true;
  }
}

inline void read(Reading& reading) {
  read_counts(reading);
  read_gpus(reading);
  read_name(reading);
  read_dependencies(reading);
  read_switches(reading);
  if (ScriptOption* option = reading.take("-cwd")) reading.set("directory", option->value, *option);
  ScriptOption* option = reading.take("-W");
  if (option == nullptr) return;
  if (contains(option->value, '/')) return Reading::keep(*option);  // It is scaled to a host's speed.
  reading.set_time(*option, parse_limit(option->value + ":00"), "minutes, or HH:MM");
}

inline constexpr auto known_options = std::to_array<std::string_view>(
    {"-a=",      "-alloc_flags=", "-app=", "-B",       "-b=",   "-C=",  "-c=",  "-csm=", "-cwd=",
     "-D=",      "-E=",           "-e=",   "-env=",    "-eo=",  "-Ep=", "-F=",  "-f=",   "-G=",
     "-g=",      "-gpu=",         "-H",    "-hl",      "-I",    "-i=",  "-Is",  "-J=",   "-Jd=",
     "-K",       "-k=",           "-L=",   "-Lp=",     "-M=",   "-m=",  "-N",   "-n=",   "-Ne",
     "-nnodes=", "-o=",           "-oo=",  "-outdir=", "-P=",   "-p=",  "-Q=",  "-q=",   "-R=",
     "-r",       "-rn",           "-S=",   "-s=",      "-sla=", "-sp=", "-T=",  "-t=",   "-U=",
     "-u=",      "-ul",           "-v=",   "-W=",      "-w=",   "-wa=", "-We=", "-wt=",  "-x"});
inline constexpr auto variables = std::to_array<SchedulerWord>({
    {"LSB_JOBID", JobFact::array_id},
    {"LSB_JOBINDEX", JobFact::array_index},
    {"LS_SUBCWD", JobFact::submit_directory},
});
inline constexpr auto prefixes = std::to_array<std::string_view>({"LSB_", "LSF_", "LS_SUBCWD"});
inline constexpr auto patterns = std::to_array<SchedulerWord>({
    {"%J", JobFact::array_id},
    {"%I", JobFact::array_index},
});
inline constexpr auto programs =
    std::to_array<std::string_view>({"bsub", "bjobs", "bkill", "bhist", "brequeue", "blaunch"});

inline constexpr Syntax syntax{.scheduler = "lsf",
                               .options = {known_options, true},
                               .read = read,
                               .variables = variables,
                               .prefixes = prefixes,
                               .patterns = patterns,
                               .pattern_mark = "%",
                               .programs = programs};

}  // namespace jobmeta::inline v0_2::detail::lsf::reader
