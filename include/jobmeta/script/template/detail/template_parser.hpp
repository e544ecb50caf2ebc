#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/dialects/built_in.hpp"
#include "jobmeta/script/resources/detail/resource_table.hpp"
#include "jobmeta/script/template/detail/line_analysis.hpp"
#include "jobmeta/script/template/detail/line_scanner.hpp"
#include "jobmeta/script/template/detail/placeholder_options.hpp"
#include "jobmeta/script/template/detail/template.hpp"
#include "jobmeta/script/template/detail/variable_reads.hpp"

namespace jobmeta::inline v0_2::detail {

/// Parses a template, and adds its resources to a table. Throws InputError with the line.
class TemplateParser {
 public:
  /// The result points into `dialects`, which are those whose directives are recognised.
  static Template parse(std::string_view text, const std::string& origin, std::span<const Dialect> dialects,
                        ResourceTable& table) {
    check_size(text.size(), limits::machine_file_bytes, origin);
    text = plain_lines(text, origin);
    TemplateParser parser(origin, dialects, table);
    parser.out_.size = text.size();
    try {
      while (!text.empty()) parser.read_line(text);
      parser.number_.reset();
      parser.analyse();
    } catch (const Error& error) {
      throw error_in_file({origin, parser.number_, error.resource()}, error.what());
    }
    return std::move(parser.out_);
  }

 private:
  struct Definition {
    std::string_view options;
    std::size_t line;
  };

  struct DirectiveLine {
    std::size_t offset;
    const Dialect* dialect;
  };

  TemplateParser(const std::string& origin, std::span<const Dialect> dialects, ResourceTable& table)
      : dialects_(dialects), table_(table), out_{origin} {}

  void read_line(std::string_view& text) {
    number_ = number_.value_or(0) + 1;
    const std::string_view ending = contains(text, '\n') ? "\n" : "";
    std::string_view source = take_until(text, '\n');
    if (!ending.empty() && source.ends_with('\r')) source.remove_suffix(1);

    ScannedLine scanned = LineScanner::scan(source);
    TemplateLine line{.number = *number_, .span = {.begin = sketch_.size()}};
    for (auto& [before, placeholder] : scanned.parts) {
      sketch_ += before;
      line.holes.push_back(
          {std::move(before), std::string(placeholder.whole), define(placeholder), sketch_.size()});
      sketch_ += unknown_text;
      reads_.add(placeholder.options);
    }
    sketch_ += scanned.tail;
    line.span.end = sketch_.size();
    sketch_ += ending;
    scanned.tail += ending;

    line.directive_of = dialect_of_line(dialects_, source);
    if (line.directive_of != nullptr) directives_.push_back({line.span.begin, line.directive_of});
    if (line.holes.empty()) {
      out_.tail += scanned.tail;
      return;
    }
    line.lead = std::exchange(out_.tail, {});
    line.tail = std::move(scanned.tail);
    out_.lines.push_back(std::move(line));
  }

  std::optional<std::size_t> define(const Placeholder& placeholder) {
    if (equal_ignoring_case(placeholder.whole, command_marker)) return std::nullopt;
    const std::optional<std::size_t> known = table_.find(placeholder.name);
    if (known && (placeholder.options.empty() || placeholder.options == definitions_[*known].options)) {
      return known;
    }
    if (known && !definitions_[*known].options.empty()) {
      throw InputError(cat({excerpt(placeholder.whole), " has other options than on line ",
                            definitions_[*known].line, "; give them once"}));
    }
    const std::size_t index =
        table_.put(checked_definition(placeholder_resource(placeholder), nullptr, Use::job_template));
    definitions_.resize(table_.size());
    definitions_[index] = {placeholder.options, *number_};
    return index;
  }

  void analyse() {
    ShellOutline outline = ShellParser::outline(std::move(sketch_));
    std::erase_if(directives_,
                  [&](DirectiveLine line) { return outline.places[line.offset] != ShellPlace::comment; });
    if (!directives_.empty()) out_.dialect = directives_.front().dialect;

    // The header ends at the first command that is more than a placeholder, which may well have no value.
    const auto is_certain = [&](const SimpleCommand& each) {
      return outline.at(each.span) != std::string_view(&unknown_text, 1);
    };
    const auto certain = std::ranges::find_if(outline.commands, is_certain);
    const std::size_t first_command = certain == outline.commands.end() ? npos : certain->span.begin;
    std::erase_if(directives_, [&](DirectiveLine line) { return line.offset > first_command; });
    const std::size_t last_directive = directives_.empty() ? 0 : directives_.back().offset;

    const std::string code = code_of(outline);
    reads_.add(code);
    for (TemplateLine& line : out_.lines) {
      mark_doubtful_holes(line, outline);
      LineAnalysis::complete(line, outline);
      if (!line.exported.empty() && is_read_elsewhere(line, code)) line.kind = LineKind::other;
      line.follows_command = line.span.begin > first_command;
      line.precedes_directive = line.span.begin < last_directive;
    }
    out_.blocks = std::move(outline.blocks);
  }

  // Without comments, and without the minus signs of arithmetic, which would pass for those of options.
  static std::string code_of(const ShellOutline& outline) {
    std::string code = outline.text;
    for (std::size_t i = 0; i < code.size(); ++i) {
      const bool is_minus = code[i] == '-' && outline.places[i] == ShellPlace::expansion;
      if (outline.places[i] == ShellPlace::comment || is_minus) code[i] = ' ';
    }
    return code;
  }

  // In export PATH=#bin#:$PATH, the line takes its own reading along.
  bool is_read_elsewhere(const TemplateLine& line, std::string_view code) const {
    const VariableReads own(code.substr(line.span.begin, line.span.end - line.span.begin));
    return reads_.count(line.exported) > own.count(line.exported);
  }

  // A bare placeholder in code that has another # may be sed's, as in 's#a#b#'.
  void mark_doubtful_holes(TemplateLine& line, const ShellOutline& outline) const {
    bool has_other_sign = false;
    for (std::size_t i = line.span.begin; i < line.span.end; ++i) {
      const bool is_shells = outline.places[i] == ShellPlace::comment ||
                             outline.places[i] == ShellPlace::expansion ||
                             (i > 0 && outline.text[i - 1] == '$');
      has_other_sign = has_other_sign || (outline.text[i] == '#' && !is_shells);
    }
    for (Hole& hole : line.holes) {
      hole.may_be_text = has_other_sign && hole.resource && definitions_[*hole.resource].options.empty();
    }
  }

  std::span<const Dialect> dialects_;
  ResourceTable& table_;
  Template out_;
  std::string sketch_;                   // The template with one byte for each hole.
  std::optional<std::size_t> number_;    // Of the line being read.
  std::vector<Definition> definitions_;  // Of each resource in the table.
  std::vector<DirectiveLine> directives_;
  VariableReads reads_;
};

}  // namespace jobmeta::inline v0_2::detail
