#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/template/detail/template_value.hpp"

namespace jobmeta::inline v0_2::detail {

/// Fills in a Template, in one pass, from resources that have been evaluated.
/// Throws ValueError with the line.
class TemplateRenderer {
 public:
  /// `empty_treatment` overrules the placeholders' own.
  TemplateRenderer(const Template& parsed, Evaluation& values, std::optional<EmptyTreatment> empty_treatment)
      : template_(parsed), values_(values), empty_treatment_(empty_treatment) {}

  std::string render(const Scheduler* scheduler, const Command& command) {
    out_.reserve(template_.size + template_.size / 4);
    try {
      for (const Template::Hole& hole : template_.holes) {
        add_text(hole.before);
        line_ = hole.line;
        hole.resource == npos ? add_command(hole, scheduler, command) : add_value(hole);
        if (out_.size() + dropped_bytes_ > limits::script_bytes) {
          throw ValueError(
              cat({"the script is past the limit of ", limits::script_bytes / limits::mebibyte, " MiB"}));
        }
      }
      add_text(template_.tail);
    } catch (const ValueError& error) {
      throw ValueError(cat({template_.origin, ":", line_, ": ", error.what()}));
    }
    if (dropping_) out_.resize(line_start_);
    if (command.empty() || command_line_ != 0) return std::move(out_);
    if (!out_.empty() && !out_.ends_with('\n')) out_ += '\n';
    if (out_.ends_with("\\\n")) out_ += '\n';
    return out_ + launch_lines(scheduler, {}, command);
  }

 private:
  using Place = ShellContext::Place;

  std::string_view line_so_far() const { return std::string_view(out_).substr(line_start_); }

  // Enough of the line to hold its last words, so that a very long line does not take quadratic time.
  std::string_view line_end(std::size_t end) const {
    constexpr std::size_t most = 256;
    const std::size_t start = end - line_start_ > most ? end - most : line_start_;
    return std::string_view(out_).substr(start, end - start);
  }

  void add_text(std::string_view text) {
    const std::size_t last_break = text.rfind('\n');
    if (last_break == npos) {
      out_ += text;
      return;
    }
    const std::size_t next_line = text.size() - last_break - 1;
    if (dropping_) {
      const bool continues = take_until(text, '\n').ends_with('\\');
      dropped_bytes_ += line_so_far().size();
      out_.resize(line_start_);
      // The line before must not run on into the one after.
      if (!continues && out_.ends_with("\\\n")) out_ += '\n';
    } else if (!terminator_.empty() &&
               ShellContext::ends_document(cat({line_so_far(), text.substr(0, text.find('\n'))}),
                                           terminator_)) {
      throw ValueError(
          cat({"the value would make this line ", terminator_, ", which ends the here-document"}));
    }
    dropping_ = false;
    terminator_ = {};
    out_ += text;
    line_start_ = out_.size() - next_line;
  }

  void add_command(const Template::Hole& hole, const Scheduler* scheduler, const Command& command) {
    if (command.empty()) {
      out_ += hole.written;
      return;
    }
    if (hole.place != Place::word || dropping_) {
      throw ValueError(cat({"the command would be lost or misread at this ", Template::stub}));
    }
    // Anything but the start of a command is the author's own launcher.
    std::string_view before = trim(line_end(out_.size()));
    if (before.empty() && std::string_view(out_).substr(0, line_start_).ends_with("\\\n")) {
      before = trim(std::string_view(out_).substr(0, line_start_ - 2));
    }
    const std::string_view last_word = before.substr(before.find_last_of(blanks) + 1);
    const bool starts_command = before.empty() || contains(";&|(", before.back()) ||
                                is_listed(last_word, " if then else do time exec { ! ");
    out_ += starts_command ? launch_lines(scheduler, {}, command) : shell_command(command) + '\n';
    out_.pop_back();
    command_line_ = hole.line;
  }

  void add_value(const Template::Hole& hole) {
    const ResourceOptions& resource = values_.table()[hole.resource];
    const Value& value = values_.value(hole.resource);
    if (!value.has_value() || resource.hidden) return leave_empty(hole, resource);
    terminator_ = hole.terminator;
    const std::size_t start = out_.size();
    value.append_to(out_);
    if (!value.is_text()) return;
    const std::string_view text = std::string_view(out_).substr(start);
    if (hole.place == Place::comment) check_directive_text(resource.name, text);
    if (value.trust() == Value::Trust::code) return;
    if (hole.directive_of != nullptr) {
      check_in_directive(*hole.directive_of, line_end(start), resource.name, text);
    }
    const bool is_empty_word = text.empty() && resource.format == Format::shell && hole.place == Place::word;
    if (is_shell_inert(text) && !is_empty_word) return;
    if (resource.format != Format::shell) refuse_metacharacters(resource.name, text);
    out_.resize(start);
    out_ += quoted(hole, resource, value);
  }

  std::string quoted(const Template::Hole& hole, const ResourceOptions& resource, const Value& value) {
    if (hole.place == Place::quoted || hole.is_in_directive_quotes) refuse_quoted_place(hole, value.text());
    if (hole.directive_of != nullptr) return directive_word(hole.directive_of, resource.name, value.text());
    std::string whole =
        shell_quote(value.text());  // It also refuses a NUL, which leaves that free as a mark.
    if (value.trust() != Value::Trust::mixed) return whole;
    if (!marking_) marking_.emplace(values_).mark_joined_text();
    return quote_marked(hole, marking_->value(hole.resource).text());
  }

  void leave_empty(const Template::Hole& hole, const ResourceOptions& resource) {
    const EmptyTreatment treatment = empty_treatment_.value_or(resource.empty_treatment);
    if (treatment == EmptyTreatment::ignore) {
      out_ += hole.written;
      return;
    }
    if (hole.may_be_text) {
      throw ValueError(
          cat({hole.written,
               " has no value and touches other text, so it may be no placeholder: write \\# for each "
               "literal #, or #",
               resource.name, ":optional=True# if its line may be dropped"}));
    }
    if (treatment == EmptyTreatment::local) return;
    if (hole.line == command_line_) {
      throw ValueError(cat({hole.written, " has no value, which would drop the command's line"}));
    }
    if (hole.shapes_other_lines) {
      throw ValueError(cat(
          {hole.written,
           " has no value, but its line opens or closes quotes or a here-document and cannot be dropped"}));
    }
    dropping_ = true;
  }

  const Template& template_;
  Evaluation& values_;
  std::optional<EmptyTreatment> empty_treatment_;
  std::optional<Evaluation> marking_;
  std::string out_;
  std::string_view terminator_;  // Of the here-document, if a value is on the current line of one.
  std::size_t line_ = 0;
  std::size_t line_start_ = 0;
  std::size_t command_line_ = 0;
  std::size_t dropped_bytes_ = 0;
  bool dropping_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
