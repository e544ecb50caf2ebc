#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/dialects/table.hpp"
#include "jobmeta/script/resources/resource.hpp"
#include "jobmeta/script/template/detail/placeholder.hpp"
#include "jobmeta/script/template/detail/shell_context.hpp"

namespace jobmeta::inline v0_2::detail {

/// A job script with placeholders, parsed once.
struct Template {
  /// Marks where the command goes.
  static constexpr std::string_view stub = "#SUBMISSION_SUBSTITUTION#";

  /// A placeholder, and the text between it and the one before.
  struct Hole {
    std::string before;
    std::string written;
    std::size_t resource = npos;  // npos for the stub.
    std::size_t line = 0;
    ShellContext::Place place = ShellContext::Place::word;
    std::string terminator{};  // Of the here-document that it is in.
    const Scheduler* directive_of = nullptr;
    bool is_in_directive_quotes = false;
    bool shapes_other_lines = false;  // Its line opens or closes quotes or a here-document.
    bool may_be_text = false;         // It has no options and touches other text, as in sed 's#a#b#'.
  };

  std::string origin;
  std::vector<Hole> holes;
  std::string tail;
  std::size_t size = 0;                  // Of the source.
  const Scheduler* scheduler = nullptr;  // That of the first directive.
};

/// A template writes its own directives, so a flag would be lost. Throws ValueError.
inline void refuse_flag(const ResourceOptions& resource) {
  if (!resource.flag.empty()) {
    throw ValueError(
        cat({resource.name, ": a flag does nothing beside a template; write the directive there"}));
  }
}

/// Parses a template, and adds its resources to a table. Throws InputError with the line.
class TemplateParser {
 public:
  static Template parse(std::string_view text, const std::string& origin, ResourceTable& table) {
    check_size(text.size(), limits::machine_file_bytes, origin);
    TemplateParser parser(table);
    parser.out_.origin = origin;
    parser.out_.size = text.size();
    text = plain_lines(text, origin);
    try {
      while (!text.empty()) {
        ++parser.line_;
        const bool ends_line = contains(text, '\n');
        std::string_view line = take_until(text, '\n');
        if (ends_line && line.ends_with('\r')) line.remove_suffix(1);
        parser.read_line(line);
        if (ends_line) parser.add_text("\n");
      }
      parser.finish();
    } catch (const Error& error) {
      throw InputError(cat({origin, ":", parser.line_, ": ", error.what()}));
    }
    return std::move(parser.out_);
  }

 private:
  static constexpr std::size_t longest_terminator = 256;

  struct Definition {
    std::string_view options;
    std::size_t line;
  };

  explicit TemplateParser(ResourceTable& table) : table_(table) {}

  void add_text(std::string_view text) {
    out_.tail += text;
    shell_.read(text);
  }

  // In ${v#pre#} the signs are the shell's, unlike in ${v:-#x#}.
  static bool takes_pattern(std::string_view expansion) {
    if (!skip(expansion, "@") && !skip(expansion, "*")) skip(expansion, "!");
    expansion.remove_prefix(leading_name(expansion).size());
    if (expansion.starts_with('[')) expansion.remove_prefix(expansion.substr(0, 64).find(']') + 1);
    return !expansion.empty() && contains("#/%", expansion[0]);
  }

  // The size of the text at the start of `rest` in which no placeholder can begin.
  static std::size_t text_size(std::string_view rest, bool& braces_close) {
    if (rest.starts_with("$#")) return 2;
    if (rest.starts_with("${") && braces_close && takes_pattern(rest.substr(2))) {
      const std::size_t size = braces_size(rest.substr(1));
      braces_close = size != npos;
      if (braces_close) return size + 1;
    }
    if (rest.starts_with("##")) {
      std::string_view after = rest;
      const std::size_t signs = take_while(after, "#").size();
      const std::string_view title = leading_name(after);
      return after.substr(title.size()).starts_with("##") ? signs + title.size() + 2 : signs - 1;
    }
    return rest.starts_with('#') ? 0 : 1 + rest.substr(1, rest.find_first_of("#$\\", 1) - 1).size();
  }

  void read_line(std::string_view line) {
    const bool starts_outside = shell_.place() == ShellContext::Place::word;
    const Scheduler* directive_of = starts_outside ? scheduler_of_line(line) : nullptr;
    if (out_.scheduler == nullptr) out_.scheduler = directive_of;
    const std::size_t first_hole = out_.holes.size();
    const std::size_t structure = shell_.structure();
    ShellContext directive_quotes;
    bool braces_close = true;
    bool word_has_sign = false;
    for (std::string_view rest = line; !rest.empty();) {
      const std::size_t column = line.size() - rest.size();
      const std::size_t size = skip(rest, "\\#") ? npos : text_size(rest, braces_close);
      const std::optional<Placeholder> placeholder = size == 0 ? match_placeholder(rest) : std::nullopt;
      if (!placeholder) {
        const std::string_view text = size == npos ? "#" : rest.substr(0, size == 0 ? 1 : size);
        if (size != npos) rest.remove_prefix(text.size());
        add_text(text);
        if (directive_of != nullptr && column > 0) directive_quotes.read(text);
        // A word goes on through blanks in quotes.
        if (contains_any(text, blanks) && shell_.place() != ShellContext::Place::quoted) {
          word_has_sign = false;
        }
        if (size == 0 && column > 0 && !is_blank(line[column - 1])) word_has_sign = true;
        continue;
      }
      rest.remove_prefix(placeholder->whole.size());
      const auto is_glue = [](char c) { return is_letter(c) || is_digit(c); };
      Template::Hole hole{std::move(out_.tail), std::string(placeholder->whole), define(*placeholder), line_,
                          shell_.place()};
      hole.terminator = shell_.terminator().substr(0, longest_terminator);
      hole.directive_of = directive_of;
      hole.is_in_directive_quotes = directive_quotes.place() == ShellContext::Place::quoted;
      hole.may_be_text =
          word_has_sign || (column > 0 && is_glue(line[column - 1])) || (!rest.empty() && is_glue(rest[0]));
      out_.holes.push_back(std::move(hole));
      out_.tail.clear();
      shell_.read("x");
      if (directive_of != nullptr) directive_quotes.read("x");
    }
    for (std::size_t i = first_hole; i < out_.holes.size(); ++i) {
      out_.holes[i].shapes_other_lines = shell_.structure() != structure;
    }
  }

  std::size_t define(const Placeholder& placeholder) {
    if (equal_ignoring_case(placeholder.whole, Template::stub)) return npos;
    const std::optional<std::size_t> known = table_.find(placeholder.name);
    if (known && (placeholder.options.empty() || placeholder.options == definitions_[*known].options)) {
      return *known;
    }
    if (known && !definitions_[*known].options.empty()) {
      throw InputError(cat({excerpt(placeholder.whole), " has other options than on line ",
                            definitions_[*known].line, "; give them once"}));
    }
    const std::size_t index = table_.put(checked_definition(placeholder_resource(placeholder), nullptr));
    refuse_flag(table_[index]);
    definitions_.resize(table_.size());
    definitions_[index] = {placeholder.options, line_};
    return index;
  }

  void finish() {
    for (Template::Hole& hole : out_.holes) {
      hole.may_be_text =
          hole.may_be_text && hole.resource != npos && definitions_[hole.resource].options.empty();
    }
  }

  ResourceTable& table_;
  Template out_;
  std::vector<Definition> definitions_;
  ShellContext shell_;
  std::size_t line_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
