#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/detail/limit_text.hpp"
#include "jobmeta/script/import/detail/reading.hpp"
#include "jobmeta/script/import/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail::sge::reader {

/// A capital letter counts in 1024s, and a small one in 1000s.
inline std::optional<std::int64_t> parse_memory(std::string_view text) {
  const std::optional<Rational> number = Rational::parse(take_while(text, "0123456789."));
  const std::size_t power = text.empty() ? 0 : std::string_view(" kmgt").find(to_lower(text[0]));
  if (!number || text.size() > 1 || power == npos) return std::nullopt;
  Rational bytes = *number;
  for (std::size_t i = 0; i < power; ++i) bytes = bytes * (text[0] == to_lower(text[0]) ? 1000 : 1024);
  return divide_up(bytes.ceil(), std::int64_t{limits::mebibyte});
}

inline void read_slots(Reading& reading) {
  ScriptOption* option = reading.take("-pe");
  if (option == nullptr) {
    reading.counts.slots = 1;
    return;
  }
  const std::size_t blank = option->value.rfind(' ');
  const std::string_view slots = std::string_view(option->value).substr(blank + 1);
  if (contains_any(slots, "-,"))
    return reading.leave_unknown(*option, "mpi", "leaves the number of slots open",
                                 "give the counts yourself");
  reading.counts = {
      .slots = reading.count_in(*option, slots), .has_equal_nodes = false, .line = option->line};
  reading.set("parallel_environment", option->value.substr(0, blank), *option);
}

inline void read_limits(Reading& reading) {
  if (ScriptOption* option = reading.take("-l h_rt")) {
    const bool has_two_fields = std::ranges::count(option->value, ':') == 1;
    const std::string_view text =
        lowered(option->value) == "infinity" ? "0" : std::string_view(option->value);
    reading.set_time(*option, has_two_fields ? std::nullopt : parse_limit(text), "seconds, or HH:MM:SS");
  }
  if (ScriptOption* option = reading.take("-l h_vmem")) {
    if (const std::optional<std::int64_t> mebibytes = parse_memory(option->value)) {
      reading.set_mebibytes("memory_per_core", *mebibytes, *option);
    } else if (lowered(option->value) == "infinity") {
      Reading::keep(*option);
    } else {
      reading.refuse(*option, "a number with K, M or G and no B, such as 4G");
    }
  }
  for (const char* flag : {"-l hostname", "-l arch"}) {
    ScriptOption* option = reading.find("constraint") == nullptr ? reading.take(flag) : nullptr;
    if (option != nullptr)
      reading.set("constraint", cat({option->flag.substr(3), "=", option->value}), *option);
  }
}

/// A path that has a colon starts with one, which stands for any host.
inline void read_paths(Reading& reading) {
  const ScriptOption* here = reading.take("-cwd");
  ScriptOption* directory = reading.take("-wd");
  reading.starts_at_home = here == nullptr && directory == nullptr;
  if (directory != nullptr) reading.set("directory", directory->value, *directory);
  for (const auto& [flag, name] : {std::array{"-o", "output"}, {"-e", "error"}}) {
    ScriptOption* option = reading.take(flag);
    if (option == nullptr) continue;
    std::string_view path = option->value;
    if (!skip(path, ":") && contains(path, ':')) {
      Reading::keep(*option);
    } else {
      reading.set(
          name,
          cat({directory == nullptr || contains("/$~", path.empty() ? '/' : path[0]) ? ""
                                                                                     : directory->value + '/',
               path}),
          *option);
    }
  }
  ScriptOption* option = reading.take("-j");
  if (option == nullptr || !option->value.starts_with('y')) return;
  reading.joins_streams = true;
  const ReadSetting* output = reading.find("output");
  if (output == nullptr) return Reading::keep(*option);
  reading.set("error", output->text, *option);
}

/// `-clear` forgets the options before it, and those after `-soft` are only wishes.
inline void read_modes(Reading& reading) {
  bool is_soft = false;
  for (ScriptOption& option : reading.options) {
    if (option.flag == "-soft" || option.flag == "-hard") is_soft = option.flag == "-soft";
    if (is_soft && (option.flag == "-q" || option.flag.starts_with("-l "))) option.is_seen = true;
    if (option.flag == "-N" &&
        (contains_any(option.value, " /:@*?") || (!option.value.empty() && is_digit(option.value[0])))) {
      reading.refuse(option, "a name that starts with a letter, without spaces or / : @ * ?");
    }
    if (is_one_of(option.flag, {"-l h_rtt", "-l hrt", "-l h-rt", "-l hvmem", "-l h-vmem"}))
      reading.refuse(option, "h_rt or h_vmem");
  }
  const auto clear = std::find_if(reading.options.rbegin(), reading.options.rend(),
                                  [](const ScriptOption& option) { return option.flag == "-clear"; });
  for (auto option = clear; option != reading.options.rend(); ++option)
    option->is_seen = option->is_used = true;
}

/// The values of all uses of an option that adds up, and the last of those.
inline ScriptOption* take_list(Reading& reading, std::string_view flag, std::string& list) {
  const std::vector<ScriptOption*> all = reading.take_all(flag);
  for (const ScriptOption* option : all) append_item(list, ",", option->value);
  return all.empty() ? nullptr : all.back();
}

inline void read(Reading& reading) {
  read_modes(reading);
  read_slots(reading);
  read_limits(reading);
  read_paths(reading);
  read_mail_letters(reading, true);
  read_requeue_and_shell(reading);
  if (ScriptOption* option = reading.take("-t")) {
    const ScriptOption* limit = reading.take("-tc");
    if (option->value.starts_with("0-")) reading.refuse(*option, "indices from 1 up");
    reading.set("array", limit == nullptr ? option->value : cat({option->value, "%", limit->value}), *option);
  }
  for (ScriptOption* option : reading.take_all("-tc")) Reading::keep(*option);
  std::string jobs;
  if (ScriptOption* option = take_list(reading, "-hold_jid", jobs))
    reading.set("dependency", "afterany:" + join(split(jobs, ","), ":"), *option);
  std::string queues;
  if (ScriptOption* option = take_list(reading, "-q", queues)) reading.set("queue", queues, *option);
}

inline constexpr auto known_options = std::to_array<std::string_view>(
    {"-@=",     "-a=",   "-A=",     "-ac=",    "-ar=",  "-b=",    "-c=",   "-C=",        "-ckpt=",
     "-clear",  "-cwd",  "-dc=",    "-dl=",    "-e=",   "-h",     "-hard", "-hold_jid=", "-hold_jid_ad=",
     "-i=",     "-j=",   "-js=",    "-jsv=",   "-l=",   "-m=",    "-M=",   "-masterq=",  "-N=",
     "-notify", "-now=", "-o=",     "-p=",     "-P=",   "-pe==",  "-pty=", "-q=",        "-r=",
     "-R=",     "-S=",   "-sc=",    "-shell=", "-soft", "-sync=", "-t=",   "-tc=",       "-terse",
     "-v=",     "-V",    "-verify", "-w=",     "-wd="});
inline constexpr auto variables = std::to_array<SchedulerWord>({
    {"JOB_ID", JobFact::array_id},
    {"SGE_TASK_ID", JobFact::array_index},
    {"JOB_NAME", JobFact::job_name},
    {"SGE_O_WORKDIR", JobFact::submit_directory},
    {"NHOSTS", JobFact::nodes},
    {"NSLOTS", JobFact::cores},
});
inline constexpr auto prefixes = std::to_array<std::string_view>({"SGE_", "PE_HOSTFILE"});
inline constexpr auto patterns = std::to_array<SchedulerWord>({
    {"$JOB_ID", JobFact::array_id},
    {"$TASK_ID", JobFact::array_index},
    {"$JOB_NAME", JobFact::job_name},
});
inline constexpr auto programs =
    std::to_array<std::string_view>({"qsub", "qstat", "qdel", "qalter", "qacct", "qrsh"});

inline constexpr Syntax syntax{.scheduler = "sge",
                               .options = {known_options, true},
                               .lexing = {.comment = Lexing::Comment::anywhere},
                               .quotes_run_on = true,
                               .list_flag = "-l",
                               .read = read,
                               .starts_at_home = true,
                               .joins_streams = false,
                               .export_all = "-V",
                               .variables = variables,
                               .prefixes = prefixes,
                               .patterns = patterns,
                               .pattern_mark = "$",
                               .programs = programs};

}  // namespace jobmeta::inline v0_2::detail::sge::reader
