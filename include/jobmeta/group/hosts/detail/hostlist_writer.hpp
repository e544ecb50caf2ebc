#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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
    const std::size_t brackets = pattern.end_bracket - pattern.first_bracket;
    if (brackets == 0) {
      const std::size_t stem = suffix.find_last_not_of(decimal_digits) + 1;
      if (const auto number = parse_integer<std::uint64_t>(suffix.substr(stem))) {
        return add_run(suffix.substr(0, stem),
                       {*number, 1, 0, static_cast<std::uint32_t>(suffix.size() - stem)});
      }
    }
    if (brackets == 1 && suffix.empty()) {
      const HostlistData::Bracket& only = data.brackets[pattern.first_bracket];
      for (std::size_t i = only.first_run; i < only.end_run; ++i) {
        add_run(data.text(only.prefix), data.runs[i]);
      }
      return;
    }
    flush();
    if (!out_.empty()) out_ += ',';
    for (std::size_t i = pattern.first_bracket; i < pattern.end_bracket; ++i) {
      const HostlistData::Bracket& bracket = data.brackets[i];
      out_ += data.text(bracket.prefix);
      write_bracket(data.runs, bracket.first_run, bracket.end_run);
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
      write_bracket(pending_, 0, pending_.size());
    }
    pending_.clear();
  }

  void write_bracket(const std::vector<Run>& runs, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      out_ += i == first ? '[' : ',';
      append_padded(out_, runs[i].first, runs[i].width);
      if (runs[i].count > 1) append_padded(out_ += '-', runs[i].first + (runs[i].count - 1), runs[i].width);
    }
    out_ += ']';
  }

  std::string out_;
  std::string_view prefix_;
  std::vector<Run> pending_;
};

}  // namespace jobmeta::inline v0_2::detail
