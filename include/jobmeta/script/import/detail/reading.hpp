#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/import/detail/syntax.hpp"
#include "jobmeta/script/import/finding.hpp"
#include "jobmeta/script/request/detail/layout.hpp"

namespace jobmeta::inline v0_2::detail {

/// One option of a script's directives.
struct ScriptOption : GivenOption {
  std::size_t line = 1;
  bool is_seen = false;     // A reader has looked at it.
  bool is_used = false;     // It became a setting, or needs none.
  bool is_unknown = false;  // Its meaning is among the Reading's unknowns.
};

struct ReadSetting {
  std::string name{};
  std::string text{};
  std::size_t line = 1;
  ScriptOption* source = nullptr;
};

/// The counts that the directives state.
struct Counts {
  std::optional<std::int64_t> tasks{};
  std::optional<std::int64_t> nodes{};
  std::optional<std::int64_t> tasks_per_node{};
  std::optional<std::int64_t> cores_per_task{};
  std::optional<std::int64_t> threads{};

  /// Cores in all, where the directives do not tell tasks from threads. `tasks` is then only the default.
  std::optional<std::int64_t> slots{};
  bool has_equal_nodes = true;  // Whether each node has the same number of those.
  std::size_t line = 1;
};

/// An amount for the whole job, which can be shared out only once the counts are known.
struct JobAmount {
  std::int64_t amount = 0;
  ScriptOption* source = nullptr;
};

/// The directives of a script on their way to settings. A scheduler's reader takes the options that it knows.
class Reading {
 public:
  Reading(const Syntax& rules, std::vector<ScriptOption> given) : syntax(rules), options(std::move(given)) {}
  Reading(const Reading&) = delete;  // Its settings point to its options.
  Reading& operator=(const Reading&) = delete;
  ~Reading() = default;

  const Syntax& syntax;
  std::vector<ScriptOption> options;
  std::vector<ReadSetting> settings;
  Counts counts;
  std::optional<JobAmount> job_mebibytes;
  std::optional<JobAmount> job_gpus;
  std::string shell;
  bool starts_at_home = syntax.starts_at_home;
  bool joins_streams = syntax.joins_streams;
  std::vector<ScriptFinding> refusals;  // What the scheduler would refuse.
  std::vector<ScriptFinding> unknowns;  // What depends on the site.

  /// Every use of an option, in any spelling, that no reader has seen yet. They then count as used.
  std::vector<ScriptOption*> take_all(std::string_view flag) {
    if (const auto known = find_option(syntax.options, flag)) flag = known->flag;
    std::vector<ScriptOption*> found;
    for (ScriptOption& option : options) {
      if (option.flag != flag || option.is_seen) continue;
      option.is_seen = option.is_used = true;
      found.push_back(&option);
    }
    return found;
  }

  /// The same where the last one wins. Null if there is none.
  ScriptOption* take(std::string_view flag) {
    const std::vector<ScriptOption*> found = take_all(flag);
    return found.empty() ? nullptr : found.back();
  }

  /// Leaves an option among those that have no portable meaning.
  static void keep(ScriptOption& option) { option.is_used = false; }

  void refuse(ScriptOption& option, std::string_view expected) {
    refusals.push_back({option.line, cat({syntax.scheduler, " would refuse ", excerpt(option.written)}),
                        cat({"write ", expected})});
  }

  void leave_unknown(ScriptOption& option, std::string_view resource, std::string_view why,
                     std::string_view fix) {
    keep(option);
    option.is_unknown = true;
    unknowns.push_back(
        {option.line, cat({excerpt(option.written), " ", why}), std::string(fix), std::string(resource)});
  }

  const ReadSetting* find(std::string_view name) const {
    const auto found = std::ranges::find(settings, name, &ReadSetting::name);
    return found == settings.end() ? nullptr : &*found;
  }

  void unset(std::string_view name) {
    std::erase_if(settings, [&](const ReadSetting& setting) { return setting.name == name; });
  }

  void set(std::string_view name, const Piece& text, std::size_t line, ScriptOption* source = nullptr) {
    const std::string copy(text.view());
    unset(name);
    settings.push_back({std::string(name), copy, line, source});
  }

  void set(std::string_view name, const Piece& text, ScriptOption& source) {
    set(name, text, source.line, &source);
  }

  /// `text`, a part of `option`, as a count. Anything else is refused.
  std::optional<std::int64_t> count_in(ScriptOption& option, std::string_view text, std::int64_t least = 1) {
    const std::optional<std::int64_t> count = parse_integer<std::int32_t>(text);
    if (count >= least) return count;
    refuse(option, cat({"a whole number, from ", least, " up"}));
    return std::nullopt;
  }

  /// Takes an option that is one of the `counts`.
  void take_count(std::string_view flag, std::optional<std::int64_t>& count) {
    if (ScriptOption* option = take(flag)) {
      count = count_in(*option, option->value);
      counts.line = std::max(counts.line, option->line);
    }
  }

  /// A limit of zero, which is none or an immediate end, has no portable meaning.
  void set_time(ScriptOption& option, std::optional<std::chrono::seconds> limit, std::string_view expected) {
    if (!limit) return refuse(option, expected);
    if (limit->count() == 0) return keep(option);
    set("time", clock_text(limit->count()), option);
  }

  void set_mebibytes(std::string_view name, std::int64_t mebibytes, ScriptOption& source) {
    set(name, size_text((Rational(mebibytes) * std::int64_t{limits::mebibyte}).ceil()), source);
  }
};

/// A whole number and then K, M, G or T, with or without a B, in mebibytes and rounded up. A number alone is
/// in `bare_unit`.
inline std::optional<std::int64_t> parse_mebibytes(std::string_view text, std::string_view bare_unit) {
  const std::optional<std::int64_t> number = parse_integer<std::int64_t>(take_while(text, decimal_digits));
  const std::string unit = lowered(text.empty() ? bare_unit : text);
  const std::size_t power = unit.empty() ? npos : std::string_view("bkmgt").find(unit[0]);
  if (!number || power == npos || (unit.size() > 1 && (unit.substr(1) != "b" || power == 0)))
    return std::nullopt;
  const std::int64_t bytes = std::int64_t{1} << (10 * power);
  if (*number > INT64_MAX / 2 / bytes) return std::nullopt;
  return divide_up(*number * bytes, std::int64_t{limits::mebibyte});
}

/// The letters `abe` by which the qsub family names the events for mail.
inline void read_mail_letters(Reading& reading, bool adds_up = false) {
  const std::vector<ScriptOption*> all = reading.take_all("-m");
  if (all.empty() || all.back()->value == "n") return;
  ScriptOption* option = all.back();
  std::string letters_given;
  for (const ScriptOption* each : all) {
    if (each == option || adds_up) letters_given += each->value;
  }
  std::erase(letters_given, 'n');
  if (letters_given.find_first_not_of("abef,") != npos) return Reading::keep(*option);
  const MailEvents events{contains(letters_given, 'b'), contains(letters_given, 'e'),
                          contains_any(letters_given, "af")};
  reading.set("mail_on", events.text("begin", "end", "fail", ","), *option);
}

/// `-r y` or `-r n`, and `-S` with the shell.
inline void read_requeue_and_shell(Reading& reading) {
  if (ScriptOption* option = reading.take("-r"))
    reading.set("requeue", option->value.starts_with('y') ? "true" : "false", *option);
  if (const ScriptOption* option = reading.take("-S")) reading.shell = option->value;
}

}  // namespace jobmeta::inline v0_2::detail
