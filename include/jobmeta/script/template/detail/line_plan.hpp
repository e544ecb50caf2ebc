#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/command.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"
#include "jobmeta/script/template/detail/template.hpp"
#include "jobmeta/script/template/detail/variable_reads.hpp"

namespace jobmeta::inline v0_2::detail {

/// A placeholder that needs a value and has none, or is hidden where it cannot vanish.
struct Gap {
  const TemplateLine* line = nullptr;
  const Hole* hole = nullptr;
  std::string reason{};  // Why its line cannot be left out.
  bool could_go_if_asked = false;
};

/// Decides what becomes of the placeholders that have no value. The rule is that leaving a value unset never
/// changes what the rest of the script does.
class LinePlan {
 public:
  enum class Fate { filled, kept_as_written, erased, takes_its_line };

  /// `treatment` overrules the placeholders' own.
  LinePlan(const Template& parsed, Evaluation& values, std::optional<EmptyTreatment> treatment,
           const Command& command)
      : template_(parsed), values_(values), treatment_(treatment), command_(command) {
    for (const TemplateLine& line : parsed.lines) plan(line);
    for (const auto& [block, vanishing] : vanishing_) {
      if (vanishing.commands == parsed.blocks[block].commands && vanishing.gap)
        gaps_.push_back(*vanishing.gap);
    }
    std::ranges::stable_sort(gaps_, {}, [](const Gap& gap) { return gap.line->number; });
  }

  /// In the order of their lines. A script can be written only if there are none.
  const std::vector<Gap>& gaps() const { return gaps_; }

  Fate fate(const Hole& hole) const {
    if (!hole.resource || (values_.value(*hole.resource).has_value() && !resource_of(hole).hidden)) {
      return Fate::filled;
    }
    return fate_if_unset(hole);
  }

  bool drops(const TemplateLine& line) const {
    return std::ranges::any_of(line.holes,
                               [&](const Hole& hole) { return fate(hole) == Fate::takes_its_line; });
  }

  /// Whether `hole` could never be left unset, whatever the other values are.
  bool always_needs_value(const TemplateLine& line, const Hole& hole) const {
    if (fate_if_unset(hole) != Fate::takes_its_line) return false;
    return !line.obstacle.empty() || template_.is_all_of_a_body(line) ||
           (line.kind == LineKind::other && !is_asked_to_go(line));
  }

 private:
  // The commands of one body that would be left out.
  struct Vanishing {
    std::size_t commands = 0;
    std::optional<Gap> gap;  // To report if they are all that it has.
  };

  const ResourceOptions& resource_of(const Hole& hole) const { return values_.table()[*hole.resource]; }

  std::optional<EmptyTreatment> treatment_of(const Hole& hole) const {
    return treatment_ ? treatment_ : resource_of(hole).empty_treatment;
  }

  Fate fate_if_unset(const Hole& hole) const {
    const std::optional<EmptyTreatment> treatment = treatment_of(hole);
    if (treatment == EmptyTreatment::ignore) return Fate::kept_as_written;
    if (treatment == EmptyTreatment::local) return Fate::erased;
    const bool is_text =
        hole.is_in_trailing_comment && resource_of(hole).empty_treatment != EmptyTreatment::line;
    return is_text ? Fate::kept_as_written : Fate::takes_its_line;
  }

  bool is_asked_to_go(const TemplateLine& line) const {
    return std::ranges::any_of(line.holes, [&](const Hole& hole) {
      return hole.resource && treatment_of(hole) == EmptyTreatment::line &&
             fate(hole) == Fate::takes_its_line;
    });
  }

  void plan(const TemplateLine& line) {
    const std::optional<Gap> refusal = drops(line) ? refusal_to_drop(line) : std::nullopt;
    const Hole* vanishing = nullptr;
    for (const Hole& hole : line.holes) {
      const Fate its_fate = fate(hole);
      if (its_fate == Fate::filled || its_fate == Fate::kept_as_written) continue;
      if (hole.may_be_text && (refusal || treatment_)) {
        gaps_.push_back({&line, &hole, "the line has another #, so this may be no placeholder"});
      } else if (its_fate == Fate::takes_its_line && refusal) {
        gaps_.push_back({&line, &hole, refusal->reason, refusal->could_go_if_asked});
      } else if (hole.is_whole_command && !line.obstacle.empty()) {
        gaps_.push_back({&line, &hole, line.obstacle});
      } else if (its_fate == Fate::takes_its_line || hole.is_whole_command) {
        vanishing = &hole;
      }
    }
    if (!line.body || (vanishing == nullptr && !is_filled_with_nothing(line))) return;
    Vanishing& in_body = vanishing_[*line.body];
    ++in_body.commands;
    if (vanishing != nullptr)
      in_body.gap = {&line, vanishing, "its loop, branch, function or substitution would have no command"};
  }

  bool is_filled_with_nothing(const TemplateLine& line) const {
    const Hole& first = line.holes.front();
    return first.is_whole_command && first.resource && fate(first) == Fate::filled &&
           trim(values_.value(*first.resource).text()).empty();
  }

  // Nothing if the line may go. The result has no hole yet.
  std::optional<Gap> refusal_to_drop(const TemplateLine& line) {
    if (!line.obstacle.empty()) return Gap{.reason = line.obstacle};
    for (const Hole& hole : line.holes) {
      if (!hole.resource && hole.place != ShellPlace::comment)
        return Gap{.reason = "the job's command would be lost"};
      if (hole.resource && fate(hole) == Fate::filled && comes_from_caller(*hole.resource)) {
        return Gap{.reason = "it carries the value that was given for " + resource_of(hole).name};
      }
    }
    if (is_asked_to_go(line) || is_one_placeholder(line)) return std::nullopt;
    if (!line.exported.empty() && (line.kind != LineKind::harmless || values_read(line.exported))) {
      return Gap{.reason = "the script may read " + line.exported, .could_go_if_asked = true};
    }
    if (line.kind == LineKind::harmless) return std::nullopt;
    return Gap{.reason = "that would change what the script does", .could_go_if_asked = true};
  }

  // Hidden placeholders never print, so they do not count.
  bool is_one_placeholder(const TemplateLine& line) const {
    const auto is_visible = [&](const Hole& hole) {
      return hole.resource && !resource_of(hole).hidden && !hole.is_in_trailing_comment;
    };
    const auto prints = [&](const Hole& hole) { return is_visible(hole) && fate(hole) == Fate::filled; };
    return line.kind == LineKind::alone && std::ranges::count_if(line.holes, is_visible) <= 1 &&
           std::ranges::none_of(line.holes, prints);
  }

  // Whether the caller gave the value, or one that its formula reads.
  bool comes_from_caller(std::size_t index) {
    std::vector<std::size_t> open{index};
    std::set<std::size_t> seen;
    while (!open.empty()) {
      const std::size_t next = open.back();
      open.pop_back();
      if (values_.is_given(next)) return true;
      if (authors_.contains(next) || !seen.insert(next).second) continue;
      for_each_reference(values_.formula(next), [&](const Term& reference) {
        if (const auto input = values_.table().find(reference.name)) open.push_back(*input);
      });
    }
    authors_.merge(seen);
    return false;
  }

  // Whether shell code among the values, such as the extra text, or in the job's command may read the
  // variable.
  bool values_read(std::string_view variable) {
    if (!reads_) {
      reads_.emplace();
      for (const std::string& word : command_) {
        if (contains(word, '$')) reads_->add(word);
      }
      for (std::size_t i = 0; i < values_.table().size(); ++i) {
        for (const Value::Segment& segment : values_.value(i).segments()) {
          if (segment.is_code) reads_->add(segment.text);
        }
      }
    }
    return reads_->count(variable) > 0;
  }

  const Template& template_;
  Evaluation& values_;
  std::optional<EmptyTreatment> treatment_;
  const Command& command_;
  std::vector<Gap> gaps_;
  std::map<std::size_t, Vanishing> vanishing_;  // By block.
  std::set<std::size_t> authors_;               // Resources that are known to owe nothing to the caller.
  std::optional<VariableReads> reads_;
};

}  // namespace jobmeta::inline v0_2::detail
