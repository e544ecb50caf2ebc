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
    const auto first_directive = std::ranges::find_if(
        directives_, [&](DirectiveLine line) { return outline.places[line.offset] == ShellPlace::comment; });
    if (first_directive != directives_.end()) out_.dialect = first_directive->dialect;

    reads_.add(without_comments(outline));
    for (TemplateLine& line : out_.lines) {
      mark_doubtful_holes(line, outline);
      LineAnalysis::complete(line, outline);
      if (!line.exported.empty() && reads_.has(line.exported)) line.kind = LineKind::other;
    }
    out_.blocks = std::move(outline.blocks);
  }

  static std::string without_comments(const ShellOutline& outline) {
    std::string code = outline.text;
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (outline.places[i] == ShellPlace::comment) code[i] = ' ';
    }
    return code;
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
