#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/import/detail/launcher_options.hpp"
#include "jobmeta/script/import/detail/option_parser.hpp"
#include "jobmeta/script/import/detail/script_text.hpp"
#include "jobmeta/script/import/detail/syntax.hpp"
#include "jobmeta/script/launchers/detail/launcher_choice.hpp"

// The launch lines of a script, and its OMP_NUM_THREADS. Nothing is run or expanded.
namespace jobmeta::inline v0_2::detail {

/// A count in a script's body: a number, or one of the scheduler's variables, or neither.
struct BodyCount {
  bool is_given = false;
  std::optional<std::int64_t> number{};
  std::optional<JobFact> meaning{};

  bool is_unknown() const { return is_given && !number && !meaning; }
};

inline BodyCount count_in_body(std::string_view word, const Syntax& syntax) {
  if (word.size() > 1 && contains("\"'", word[0]) && word.back() == word[0])
    word = word.substr(1, word.size() - 2);
  BodyCount count{.is_given = true};
  if (const auto number = parse_integer<std::int32_t>(word); number > 0) count.number = number;
  if (!skip(word, "$")) return count;
  if (skip(word, "{")) word = word.substr(0, word.ends_with(":-1}") ? word.size() - 4 : word.find('}'));
  const auto found = std::ranges::find(syntax.variables, word, &SchedulerWord::word);
  if (found != syntax.variables.end()) count.meaning = found->meaning;
  if (word == "OMP_NUM_THREADS") count.meaning = JobFact::threads;
  return count;
}

struct ReadLaunch {
  std::size_t line = 1;
  const SimpleCommand* command = nullptr;
  std::string kind{};  // Empty for a site's own launcher.
  Span launcher{};     // The program and its options, up to the job's command.
  std::string program{};
  BodyCount tasks{};
  BodyCount nodes{};
  BodyCount tasks_per_node{};
  BodyCount cores_per_task{};
  BodyCount threads{};
  std::optional<Span> own_threads{};  // The value of an OMP_NUM_THREADS before the launcher.
  std::string mpi_plugin{};
  std::vector<GivenOption> options{};  // Those that are no counts, and that jobmeta would not write.
  std::string obstacle{};              // Why it is not a plain launch line.
  bool is_in_loop = false;             // Or may be, since a loop starts before it.
  bool is_understood = true;           // Whether its options could be told from its command.
};

class BodyReader {
 public:
  BodyReader(const ScriptText& script, const Syntax& syntax)
      : script_(script), outline_(script.outline), syntax_(syntax) {
    const std::vector<Launcher> known = built_in_launchers();
    for (const SimpleCommand& command : outline_.commands) {
      has_seen_loop_ = has_seen_loop_ || outline_.blocks[command.block].role == ShellBlock::Role::loop_head;
      const auto program =
          std::ranges::find(command.words, command.program ? command.program->begin : npos, &Span::begin);
      std::span<const Span> words(program, command.words.end());
      if (words.empty() || outline_.at(words[0]) == "export") {
        read_threads(command);
        note_options_in_variables(command);
        continue;
      }
      words = without_prefix(words, known);
      const std::string_view name = base_name(outline_.at(words[0]));
      const std::string kind = kind_of_program(name, known);
      const bool has_run = words.size() > 1 && outline_.at(words[1]) == "run";
      const bool is_sites_own =
          is_one_of(name, {"gerun", "ibrun", "mpibind", "pbsdsh", "charmrun", "mpprun", "mpiexec_mpt"});
      if (is_sites_own || (!kind.empty() && has_run == (kind == "flux")))
        read_launch(command, words, is_sites_own ? "" : kind, has_run);
    }
  }

  std::vector<ReadLaunch> launches;
  BodyCount threads;  // The last OMP_NUM_THREADS before the first launch.
  Span threads_value{};

 private:
  /// From the launcher on, if a program such as `timeout` starts one.
  std::span<const Span> without_prefix(std::span<const Span> words,
                                       const std::vector<Launcher>& known) const {
    if (!is_one_of(base_name(outline_.at(words[0])), {"exec", "time", "timeout", "env", "nohup", "nice",
                                                      "stdbuf", "numactl", "taskset", "eval"}))
      return words;
    const auto launcher = std::ranges::find_if(
        words, [&](Span word) { return !kind_of_program(base_name(outline_.at(word)), known).empty(); });
    return launcher == words.end() ? words : std::span(launcher, words.end());
  }

  void note_options_in_variables(const SimpleCommand& command) {
    for (const Span word : command.words) {
      std::string_view value = outline_.at(word);
      const std::string_view name = take_until(value, '=');
      take_while(value, "\"'( ");
      if (value.starts_with('-')) option_variables_.insert(name);
    }
  }

  std::optional<Span> threads_in(const SimpleCommand& command) const {
    constexpr std::string_view start = "OMP_NUM_THREADS=";
    const auto found =
        std::ranges::find_if(command.words, [&](Span word) { return outline_.at(word).starts_with(start); });
    if (found == command.words.end()) return std::nullopt;
    return Span{found->begin + start.size(), found->end};
  }

  void read_threads(const SimpleCommand& command) {
    const std::optional<Span> value = threads_in(command);
    if (!value) return;
    const bool is_sure = command.block == 0 && !command.is_joined;
    current_threads_ = is_sure ? count_in_body(outline_.at(*value), syntax_) : BodyCount{.is_given = true};
    if (!launches.empty()) return;
    threads = current_threads_;
    threads_value = *value;
  }

  void read_launch(const SimpleCommand& command, std::span<const Span> words, const std::string& kind,
                   bool has_run) {
    ReadLaunch launch{script_.line_at(words[0].begin), &command, kind, words[0],
                      std::string(outline_.at(words[0]))};
    launch.own_threads = threads_in(command);
    launch.threads =
        launch.own_threads ? count_in_body(outline_.at(*launch.own_threads), syntax_) : current_threads_;

    std::vector<DirectiveWord> given;
    for (const Span word : words.subspan(has_run ? 2 : 1)) {
      const std::string_view written = outline_.at(word);
      const bool is_ours = written.starts_with("${") && contains(written, ":+-");
      if (!is_ours) given.push_back({std::string(written), written});
    }
    const OptionSet set = launcher_options(kind);
    OptionParser parser(set, given);
    while (!kind.empty() && launch.is_understood && parser.has_option())
      read_option(set, parser.take_option(), launch);

    const std::span<const DirectiveWord> rest = parser.rest();
    const bool has_colon = std::ranges::count(rest, ":", &DirectiveWord::text) > 0;
    if (rest.empty() || has_colon || (!kind.empty() && may_be_options(rest))) launch.is_understood = false;
    if (!rest.empty())
      launch.launcher.end = static_cast<std::size_t>(rest[0].written.data() - outline_.text.data());
    // These only ask where the tasks would run.
    if (!rest.empty() && is_one_of(rest[0].text, {"true", "hostname", "printenv"}) &&
        contains(outline_.at(command.span), "</dev/null"))
      return;
    launch.is_in_loop = command.block != 0 && has_seen_loop_;
    launch.obstacle = obstacle_of(launch);
    launches.push_back(launch);
  }

  /// A variable in the place of the command may hold options, if it is set to something that starts with a
  /// dash.
  bool may_be_options(std::span<const DirectiveWord> rest) const {
    std::string_view word = rest[0].text;
    if (!skip(word, "$")) return false;
    skip(word, "{");
    return option_variables_.contains(take_while(word, cat({letters, decimal_digits, "_"})));
  }

  void read_option(const OptionSet& set, const GivenOption& option, ReadLaunch& launch) const {
    const std::array counts{&launch.tasks, &launch.nodes, &launch.tasks_per_node, &launch.cores_per_task};
    const bool is_whole =
        option.is_known || (option.written.starts_with("--") && contains(option.written, '='));
    if (!is_whole || !option.fault.empty() || option.flag == "--multi-prog" ||
        (option.flag == "--tasks_per_rs" && !is_routine(option))) {
      launch.is_understood = false;
      return;
    }
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (option.flag != KnownOption(set.entries[i]).flag) continue;
      *counts.at(i) = count_in_body(option.value, syntax_);
      return;
    }
    if (option.flag == "--mpi") {
      launch.mpi_plugin = option.value;
    } else if (!is_routine(option)) {
      launch.options.push_back(option);
    }
  }

  std::string obstacle_of(const ReadLaunch& launch) const {
    const SimpleCommand& command = *launch.command;
    const std::size_t line_start = script_.start_of(script_.line_at(command.span.begin));
    const std::string_view before = trim(outline_.at({line_start, command.span.begin}));
    const std::string_view earlier = trim(outline_.at({0, line_start}));
    const std::string_view after = trim(std::string_view(outline_.text).substr(command.span.end));
    if (command.block != 0 || command.outer)
      return "stands inside a loop, a condition, a function or a substitution";
    if ((!before.empty() && before != "time") || earlier.ends_with('\\') || earlier.ends_with('|') ||
        earlier.ends_with("&&")) {
      return "follows another command on its line";
    }
    if (launch.launcher.begin != command.program->begin && outline_.at(*command.program) != "exec") {
      return cat({"is started by ", outline_.at(*command.program)});
    }
    if (after.starts_with('&') && !after.starts_with("&&")) return "runs in the background";
    if (!launch.is_understood) return "has options that are not understood";
    const std::array counts{launch.tasks, launch.nodes, launch.tasks_per_node, launch.cores_per_task};
    return std::ranges::any_of(counts, &BodyCount::is_unknown)
               ? "takes a count from a variable of the script's own"
               : "";
  }

  const ScriptText& script_;
  const ShellOutline& outline_;
  const Syntax& syntax_;
  BodyCount current_threads_;
  bool has_seen_loop_ = false;
  std::set<std::string_view> option_variables_;
};

}  // namespace jobmeta::inline v0_2::detail
