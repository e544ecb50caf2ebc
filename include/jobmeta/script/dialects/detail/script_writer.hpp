#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/request/request.hpp"

namespace jobmeta::inline v0_2::detail {

/// What a built-in scheduler reads the request from and writes its part of the script to. A resource that a
/// site has hidden, or given a flag of its own, reads as unset.
class ScriptWriter {
 public:
  ScriptWriter(const Scheduler& scheduler, std::string_view pragma, std::string_view shebang,
               Evaluation& values, const Shape& settled)
      : shape(settled),
        launch{shape.mpi, shape.omp, shape.nodes},
        scheduler_(scheduler),
        pragma_(pragma),
        shebang_(shebang),
        values_(values) {}

  const Shape shape;
  Launch launch;
  std::string directives;
  std::string setup;   // Commands that come before the site's extra lines.
  std::string ending;  // And those that close the script.

  bool writes(std::string_view name) const {
    const ResourceOptions& resource = values_.table()[values_.table().index_of(name)];
    return resource.flag.empty() && !resource.hidden;
  }

  bool is_given(std::string_view name) const { return values_.is_given(values_.table().index_of(name)); }
  bool has(std::string_view name) const { return writes(name) && values_.value(name).has_value(); }
  bool exclusive() const { return has("exclusive") && values_.value("exclusive").truth(); }

  std::optional<std::string> text(std::string_view name) const {
    if (!has(name)) return std::nullopt;
    std::string value = values_.value(name).text();
    if (value.empty()) throw ValueError(cat({name, ": expected a value, found empty text"}));
    check_directive_text(name, value);
    return value;
  }

  /// An output file. No scheduler expands ~ in a directive the way a shell does.
  std::optional<std::string> path(std::string_view name) const {
    std::optional<std::string> file = text(name);
    if (file && file->starts_with('~')) refuse(name, "~ is not expanded here; write the path out");
    return file;
  }

  std::optional<std::int64_t> seconds() const {
    if (!has("time")) return std::nullopt;
    const std::int64_t time = read_time(values_.value("time")).amount.ceil();
    constexpr std::int64_t longest = INT32_MAX;  // Schedulers wrap around past it.
    if (time < 1 || time > longest) refuse("time", cat({"expected 1 to ", longest, " seconds"}));
    return time;
  }

  /// Of each node, rounded up. Zero asks for all, and is refused unless `takes_zero`.
  std::optional<std::int64_t> mebibytes(bool takes_zero = false) const {
    if (!has("memory_per_node")) return std::nullopt;
    const std::int64_t bytes = read_size(values_.value("memory_per_node"), true).amount.ceil();
    if (bytes == 0 && !takes_zero) {
      refuse("memory_per_node", "there is no way to ask for all of a node's memory");
    }
    return divide_up(bytes, static_cast<std::int64_t>(limits::mebibyte));
  }

  std::optional<std::int64_t> gpus() const {
    const auto count = has("gpus_per_node") ? count_of(values_, "gpus_per_node", 0) : std::nullopt;
    return count == 0 ? std::nullopt : count;
  }

  std::optional<JobArray> array() const {
    return has("array") ? std::optional(JobArray::parse(*text("array"))) : std::nullopt;
  }

  std::vector<Dependency> dependencies() const {
    return has("dependency") ? Dependency::parse(*text("dependency")) : std::vector<Dependency>();
  }

  /// The tasks on the fullest node, which a scheduler needs to express `name`.
  std::int64_t tasks_per_node(std::string_view name) const {
    if (!shape.per_node) refuse(name, "it needs the layout; set nodes, mpi_per_node or cores_per_node");
    return *shape.per_node;
  }

  /// The program of the #! line and its options, for schedulers that ignore that line.
  Command shell() const {
    Command words = command_words(shebang_.substr(shebang_.starts_with("#!") ? 2 : 0));
    if (!words.empty() && base_name(words[0]) == "env") {
      do {
        words.erase(words.begin());
      } while (!words.empty() && (words[0].starts_with('-') || contains(words[0], '=')));
      if (!words.empty() && !words[0].starts_with('/')) words[0] = "/bin/" + words[0];
    }
    return words.empty() ? Command{"/bin/bash"} : words;
  }

  /// For a scheduler that writes all of the layout in one directive, which a site cannot take apart.
  void keep_layout_whole() const {
    for (const char* name : {"mpi", "omp", "nodes", "mpi_per_node"}) {
      if (!writes(name)) {
        refuse(name, "it is part of a larger directive, so it cannot have a flag or be hidden");
      }
    }
  }

  std::string quoted(std::string_view name, std::string_view value) const {
    return directive_word(&scheduler_, name, value);
  }

  void directive(std::initializer_list<Piece> pieces) {
    append(directives, {pragma_, " "});
    append(directives, pieces);
    directives += '\n';
  }

  /// Writes `prefix` and the quoted value of `name`, if it has one.
  void option(std::string_view prefix, std::string_view name) {
    if (const auto value = text(name)) directive({prefix, quoted(name, *value)});
  }

  void command(std::initializer_list<Piece> pieces) {
    append(setup, pieces);
    setup += '\n';
  }

  [[noreturn]] void refuse(std::string_view name, std::string_view reason) const {
    throw ValueError(cat({name, "=", excerpt(values_.value(name).text()), " cannot be written for ",
                          scheduler_.name, ": ", reason}));
  }

 private:
  const Scheduler& scheduler_;
  std::string_view pragma_;
  std::string_view shebang_;
  Evaluation& values_;
};

}  // namespace jobmeta::inline v0_2::detail
