#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/hosts/detail/hostlist_data.hpp"

namespace jobmeta::inline v0_2::detail {

/// Writes a host list as scontrol does: neighbours that differ only in a final number share a bracket.
class HostlistWriter {
 public:
  static std::string write(const HostlistData& data) {
    HostlistWriter writer;
    for (const HostlistData::Pattern& pattern : data.patterns) writer.add(data, pattern);
    writer.flush();
    return std::move(writer.out_);
  }

 private:
  using Run = HostlistData::Run;

  void add(const HostlistData& data, const HostlistData::Pattern& pattern) {
    const std::string_view suffix = data.text(pattern.suffix);
    const std::span<const HostlistData::Bracket> brackets = data.brackets_of(pattern);
    if (brackets.empty()) {
      const std::size_t stem = suffix.find_last_not_of(decimal_digits) + 1;
      const auto width = static_cast<std::uint32_t>(suffix.size() - stem);
      if (const auto number = parse_integer<std::uint64_t>(suffix.substr(stem))) {
        return add_run(suffix.substr(0, stem), {.first = *number, .count = 1, .before = 0, .width = width});
      }
    }
    if (brackets.size() == 1 && suffix.empty()) {
      for (const Run& run : data.runs_of(brackets[0])) add_run(data.text(brackets[0].prefix), run);
      return;
    }
    flush();
    if (!out_.empty()) out_ += ',';
    for (const HostlistData::Bracket& bracket : brackets) {
      out_ += data.text(bracket.prefix);
      write_bracket(data.runs_of(bracket));
    }
    out_ += suffix;
  }

  void add_run(std::string_view prefix, const Run& run) {
    if (prefix != prefix_) flush();
    prefix_ = prefix;
    if (!pending_.empty()) {
      Run& last = pending_.back();
      const std::size_t digits = Piece(run.first).view().size();
      const bool same_padding = last.width == run.width || (last.width <= digits && run.width <= digits);
      if (same_padding && run.first > last.first && run.first - last.first == last.count) {
        last.count += run.count;
        return;
      }
    }
    pending_.push_back(run);
  }

  void flush() {
    if (pending_.empty()) return;
    append_item(out_, ",", prefix_);
    if (pending_.size() == 1 && pending_[0].count == 1) {
      append_padded(out_, pending_[0].first, pending_[0].width);
    } else {
      write_bracket(pending_);
    }
    pending_.clear();
  }

  void write_bracket(std::span<const Run> runs) {
    for (const Run& run : runs) {
      out_ += &run == runs.data() ? '[' : ',';
      append_padded(out_, run.first, run.width);
      if (run.count == 1) continue;
      out_ += '-';
      append_padded(out_, run.first + (run.count - 1), run.width);
    }
    out_ += ']';
  }

  std::string out_;
  std::string_view prefix_;
  std::vector<Run> pending_;
};

}  // namespace jobmeta::inline v0_2::detail
