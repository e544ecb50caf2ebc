#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/script/dialects/detail/bare_number.hpp"
#include "jobmeta/script/dialects/detail/ignored_directives.hpp"
#include "jobmeta/script/shell/detail/shell_lines.hpp"
#include "jobmeta/script/template/detail/command_placement.hpp"
#include "jobmeta/script/template/detail/line_plan.hpp"
#include "jobmeta/script/template/detail/value_text.hpp"

namespace jobmeta::inline v0_2::detail {

/// Fills in a template, once, by a plan that has no gaps. Throws ValueError with the line.
class TemplateRenderer {
 public:
  /// `dialect` may be null.
  TemplateRenderer(const Template& parsed, const LinePlan& plan, Evaluation& values, const Dialect* dialect)
      : template_(parsed), plan_(plan), values_(values), dialect_(dialect) {}

  /// The markers stay, for another tool to replace.
  std::string without_command() {
    fill_in(false);
    return std::move(draft_.text);
  }

  /// A marker in a comment is text if there is a real one too. With no marker at all, the command comes last.
  std::string with_command(const Launch& launch, const Command& command) {
    fill_in(true);
    if (draft_.markers.empty()) at_line(std::nullopt, [&] { draft_.add_marker_at_end(); });
    const ShellOutline outline = ShellParser::outline(std::move(draft_.text));
    const auto is_in_comment = [&](const Draft::Marker& marker) {
      return outline.places[marker.offset] == ShellPlace::comment;
    };
    const bool has_real_marker = !std::ranges::all_of(draft_.markers, is_in_comment);
    const CommandPlacement placement(outline, launch, command);
    std::string script;
    std::size_t copied = 0;
    for (const Draft::Marker& marker : draft_.markers) {
      script += outline.at({copied, marker.offset});
      copied = marker.offset + 1;
      at_line(marker.line, [&] {
        script += has_real_marker && is_in_comment(marker) ? std::string(marker.written)
                                                           : placement.text_at(marker.offset);
        check_size(script);
      });
    }
    return script + outline.text.substr(copied);
  }

 private:
  template <class Work>
  void at_line(std::optional<std::size_t> line, const Work& work) const {
    try {
      work();
    } catch (const ValueError& error) {
      throw error_in_file<ValueError>({template_.origin, line, error.resource()}, error.what());
    }
  }

  static void check_size(const std::string& script) {
    if (script.size() <= limits::script_bytes) return;
    throw ValueError(
        cat({"the script is past the limit of ", limits::script_bytes / limits::mebibyte, " MiB"}));
  }

  void fill_in(bool has_command) {
    draft_.text.reserve(template_.size);
    for (const TemplateLine& line : template_.lines) {
      draft_.text += line.lead;
      if (!plan_.drops(line)) at_line(line.number, [&] { add_line(line, has_command); });
    }
    draft_.text += template_.tail;
  }

  void add_line(const TemplateLine& line, bool has_command) {
    std::string& out = draft_.text;
    const std::size_t start = out.size();
    for (const Hole& hole : line.holes) {
      out += hole.before;
      const LinePlan::Fate fate = plan_.fate(hole);
      if (!hole.resource && has_command) {
        if (hole.is_whole_command) note_command(line);
        draft_.markers.push_back({out.size(), line.number, hole.written});
        out += unknown_text;
      } else if (!hole.resource || fate == LinePlan::Fate::kept_as_written) {
        out += hole.written;
      } else if (fate == LinePlan::Fate::filled) {
        out += filling(line, hole, std::string_view(out).substr(start));
      }
      check_size(out);
    }
    out += line.tail;
    if (line.document) check_document_goes_on(*line.document, std::string_view(out).substr(start));
  }

  std::string filling(const TemplateLine& line, const Hole& hole, std::string_view line_so_far) {
    const ResourceOptions& resource = values_.table()[*hole.resource];
    const Value& value = values_.value(*hole.resource);
    return for_resource(resource.name, [&] {
      std::string text = value_text(line, hole, line_so_far, resource, value);
      if (hole.is_whole_command) check_directives_around(line, text);
      if (line.directive_of != nullptr && value.is_number()) {
        refuse_misread_number(*line.directive_of, last_word(trim(line_so_far)), resource,
                              values_.formula(*hole.resource), value);
      }
      return text;
    });
  }

  // Shell code in the header must neither bring directives too late, nor make the template's own come too
  // late.
  void check_directives_around(const TemplateLine& line, std::string_view code) {
    if (dialect_ != nullptr) refuse_ignored_directives(*dialect_, code, line.follows_command || has_command_);
    take_header(code);
    if (!code.empty()) note_command(line);
  }

  void note_command(const TemplateLine& line) {
    has_command_ = true;
    if (line.precedes_directive && dialect_ != nullptr && dialect_->reach != DirectiveReach::whole_script) {
      throw ValueError(
          "a command here would make the scheduler ignore the directives below; move it after them");
    }
  }

  static void check_document_goes_on(const HereDocument& document, std::string_view lines) {
    while (!lines.empty()) {
      if (!document.is_ended_by(take_until(lines, '\n'))) continue;
      throw ValueError(
          cat({"the value would make this line ", document.terminator, ", which ends the here-document"}));
    }
  }

  const Template& template_;
  const LinePlan& plan_;
  Evaluation& values_;
  const Dialect* dialect_;
  Draft draft_;
  bool has_command_ = false;  // Whether a value or the marker has brought one so far.
};

}  // namespace jobmeta::inline v0_2::detail
