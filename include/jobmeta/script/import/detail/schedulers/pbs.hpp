#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/limit_text.hpp"
#include "jobmeta/script/import/detail/reading.hpp"
#include "jobmeta/script/import/detail/schedulers/pbs_nodes.hpp"
#include "jobmeta/script/import/detail/syntax.hpp"

// PBS Pro and Torque.
namespace jobmeta::inline v0_2::detail::pbs::reader {

/// Returns how the chunks are placed.
inline std::string read_place(Reading& reading) {
  ScriptOption* option = reading.take("-l place");
  std::string placing;
  for (const std::string_view word : split(option != nullptr ? std::string_view(option->value) : "", ":")) {
    if (is_one_of(word, {"excl", "exclhost"})) {
      reading.set("exclusive", "true", *option);
    } else if (is_one_of(word, {"free", "pack", "scatter"})) {
      placing = word;
    } else if (word != "shared") {
      Reading::keep(*option);
    }
  }
  return placing;
}

inline void read_job_amounts(Reading& reading, bool has_select) {
  for (const char* flag : {"-l ncpus", "-l procs"}) {
    ScriptOption* option = reading.take(flag);
    if (option == nullptr) continue;
    if (has_select) {
      reading.refuse(*option, "it in the chunk of -l select");
    } else if (reading.counts.slots) {
      Reading::keep(*option);
    } else {
      reading.counts.slots = reading.count_in(*option, option->value);
      reading.counts.line = option->line;
      if (reading.syntax.scheduler == "pbspro") reading.set("select", "false", option->line);
    }
  }
  if (ScriptOption* option = reading.take("-l ngpus")) {
    if (const auto count = reading.count_in(*option, option->value, 0); count > 0)
      reading.job_gpus = {*count, option};
  }
  for (const std::string_view flag : {"-l pmem", "-l mem"}) {
    ScriptOption* option = reading.take(flag);
    if (option == nullptr) continue;
    const std::optional<std::int64_t> mebibytes = parse_pbs_size(option->value);
    if (!mebibytes) {
      reading.refuse(*option, size_advice);
    } else if (has_select && flag == "-l mem") {
      reading.refuse(*option, "it in the chunk of -l select");
    } else if (has_select || mebibytes == 0 || reading.find("memory_per_core") != nullptr) {
      Reading::keep(*option);
    } else if (flag == "-l mem") {
      reading.job_mebibytes = {*mebibytes, option};
    } else {
      reading.set_mebibytes("memory_per_core", *mebibytes, *option);
    }
  }
}

inline void read_time(Reading& reading) {
  ScriptOption* option = reading.take("-l walltime");
  if (option == nullptr) return;
  std::string_view text = option->value;
  const bool has_days = reading.syntax.scheduler == "torque" && std::ranges::count(text, ':') == 3;
  const auto days = has_days ? parse_integer<std::uint16_t>(take_until(text, ':')) : 0;
  std::optional<std::chrono::seconds> limit = days ? parse_limit(take_until(text, '.')) : std::nullopt;
  if (limit) *limit += std::chrono::days(*days);
  reading.set_time(*option, limit, "HH:MM:SS");
}

/// Torque has words of its own for waiting on an array, such as afterokarray and afterstartarray.
inline void read_dependencies(Reading& reading) {
  for (ScriptOption* option : reading.take_all("-W")) {
    std::string_view list = option->value;
    if (!skip(list, "depend=")) {
      Reading::keep(*option);
      continue;
    }
    std::string conditions;
    for (std::string_view condition : split(list, ",")) {
      std::string_view kind = take_until(condition, ':');
      if (kind == "afterstartarray") kind = "after";
      append_item(conditions, ",", cat({kind.substr(0, kind.find("array")), ":", condition}));
    }
    reading.set("dependency", conditions, *option);
  }
}

/// What comes before a colon is a host.
inline void read_paths(Reading& reading) {
  for (const auto& [flag, name] : {std::array{"-o", "output"}, {"-e", "error"}}) {
    if (ScriptOption* option = reading.take(flag)) reading.set(name, option->value, *option);
  }
  ScriptOption* option = reading.take("-j");
  if (option == nullptr || option->value == "n") return;
  if (!is_one_of(option->value, {"oe", "eo"})) return reading.refuse(*option, "oe, eo or n");
  reading.joins_streams = true;
  const ReadSetting* kept = reading.find(option->value == "oe" ? "output" : "error");
  if (kept == nullptr) return Reading::keep(*option);
  const ReadSetting file = *kept;
  for (const char* name : {"output", "error"}) reading.set(name, file.text, *file.source);
}

inline void read(Reading& reading) {
  const std::string placing = read_place(reading);
  ScriptOption* select = reading.take("-l select");
  ScriptOption* nodes = select == nullptr ? reading.take("-l nodes") : nullptr;
  if (select != nullptr || nodes != nullptr)
    read_chunks(reading, select != nullptr ? *select : *nodes, select != nullptr, placing);
  read_job_amounts(reading, select != nullptr);
  read_time(reading);
  read_dependencies(reading);
  read_paths(reading);
  read_mail_letters(reading);
  read_requeue_and_shell(reading);
  if (ScriptOption* option = reading.syntax.scheduler == "torque" ? reading.take("-d") : nullptr) {
    reading.set("directory", option->value, *option);
    reading.starts_at_home = false;
  }
  for (ScriptOption& option : reading.options) {
    if (option.flag == "-N" && contains(option.value, ' ')) reading.refuse(option, "a name without spaces");
    if (option.flag == "-J" && option.is_known && contains(option.value, ','))
      reading.refuse(option, "one range, such as 1-9:2");
    for (const std::string_view known : {"-l walltime", "-l select"}) {
      if (option.flag.starts_with("-l ") && is_near_miss(option.flag.substr(3), known.substr(3)))
        reading.refuse(option, known);
    }
  }
}

inline constexpr auto pro_options = std::to_array<std::string_view>(
    {"-a=", "-A=", "-c=", "-C=", "-e=", "-f",  "-G",  "-h",  "-I",  "-j=", "-J=", "-k=", "-l=", "-m=", "-M=",
     "-N=", "-o=", "-p=", "-P=", "-q=", "-r=", "-R=", "-S=", "-u=", "-v=", "-V",  "-W=", "-X",  "-z"});
inline constexpr auto torque_options = std::to_array<std::string_view>(
    {"-a=", "-A=", "-b=", "-c=", "-C=", "-d=", "-D=", "-e=", "-E",  "-f",  "-F=", "-h",  "-i=",
     "-I",  "-j=", "-k=", "-K=", "-l=", "-L=", "-m=", "-M=", "-n",  "-N=", "-o=", "-p=", "-P=",
     "-q=", "-r=", "-S=", "-t=", "-T=", "-u=", "-v=", "-V",  "-w=", "-W=", "-x",  "-X",  "-z"});

inline constexpr auto pro_variables = std::to_array<SchedulerWord>({
    {"PBS_JOBID", JobFact::job_id},
    {"PBS_ARRAY_ID", JobFact::array_id},
    {"PBS_ARRAY_INDEX", JobFact::array_index},
    {"PBS_JOBNAME", JobFact::job_name},
    {"PBS_O_WORKDIR", JobFact::submit_directory},
    {"PBS_NCPUS", JobFact::cores},
    {"NCPUS", JobFact::threads},
});
inline constexpr auto torque_variables = std::to_array<SchedulerWord>({
    {"PBS_JOBID", JobFact::job_id},
    {"PBS_ARRAYID", JobFact::array_index},
    {"PBS_JOBNAME", JobFact::job_name},
    {"PBS_O_WORKDIR", JobFact::submit_directory},
    {"PBS_NUM_NODES", JobFact::nodes},
    {"PBS_NP", JobFact::cores},
});
inline constexpr auto prefixes = std::to_array<std::string_view>({"PBS_"});
inline constexpr auto pro_patterns = std::to_array<SchedulerWord>({
    {"^array_index^", JobFact::array_index},
});
inline constexpr auto torque_patterns = std::to_array<SchedulerWord>({
    {"${PBS_JOBID}", JobFact::job_id},
    {"$PBS_JOBID", JobFact::job_id},
    {"${PBS_JOBNAME}", JobFact::job_name},
    {"$PBS_JOBNAME", JobFact::job_name},
});
inline constexpr auto programs =
    std::to_array<std::string_view>({"qsub", "qstat", "qdel", "qalter", "qrerun", "pbsnodes"});

inline constexpr Syntax pro_syntax{.scheduler = "pbspro",
                                   .options = {pro_options},
                                   .continues_lines = true,
                                   .refuses_comments = true,
                                   .list_flag = "-l",
                                   .first_of_list_wins = true,
                                   .read = read,
                                   .starts_at_home = true,
                                   .joins_streams = false,
                                   .export_all = "-V",
                                   .variables = pro_variables,
                                   .prefixes = prefixes,
                                   .patterns = pro_patterns,
                                   .pattern_mark = "^",
                                   .programs = programs};

inline constexpr Syntax torque_syntax{.scheduler = "torque",
                                      .options = {torque_options},
                                      .continues_lines = true,
                                      .list_flag = "-l",
                                      .read = read,
                                      .starts_at_home = true,
                                      .joins_streams = false,
                                      .export_all = "-V",
                                      .variables = torque_variables,
                                      .prefixes = prefixes,
                                      .patterns = torque_patterns,
                                      .pattern_mark = "$",
                                      .programs = programs};

}  // namespace jobmeta::inline v0_2::detail::pbs::reader
