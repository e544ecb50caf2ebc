#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/detail/script_writer.hpp"

namespace jobmeta::inline v0_2::detail::sge {

inline constexpr std::string_view default_environment = "mpi";

/// Quotes vanish and # cuts a value short, wherever they stand.
inline std::string quote(std::string_view text) { return plain_quoted(text, "\"'#", "Grid Engine"); }

/// A job asks for slots, one a core; its parallel environment decides where they lie.
inline void write_slots(ScriptWriter& out) {
  const Shape& shape = out.shape;
  const std::int64_t slots = shape.mpi * shape.omp;
  const auto environment = out.text("parallel_environment");
  const bool is_chosen = out.is_given("parallel_environment") || environment != default_environment;
  if (environment && (slots > 1 || is_chosen)) {
    out.directive({"-pe ", out.quoted("parallel_environment", *environment), " ", slots});
  }
  if (slots == 1) return;
  if (!environment && out.writes("parallel_environment")) {
    out.refuse("mpi", "several slots need a parallel_environment");
  }
  const char* asked = shape.asks_nodes && out.writes("nodes") ? "nodes" : "mpi_per_node";
  if ((shape.asks_nodes || shape.asks_per_node) && out.writes(asked)) {
    if (!is_chosen) {
      out.refuse(asked,
                 "the parallel environment places the slots; set parallel_environment to one whose "
                 "allocation rule gives this layout");
    }
    out.command({R"([ "$NHOSTS" = )", *shape.nodes, R"( ] || { echo "asked for )", *shape.nodes,
                 R"( node(s), but the parallel environment gave $NHOSTS" >&2; exit 1; })"});
  }
  if (shape.omp > 1) {
    out.launch.host_lister = cat(
        {"awk '{ for (i = 0; i < $2; i++) if (slot++ % ", shape.omp, R"( == 0) print $1 }' "$PE_HOSTFILE")"});
  }
}

/// Jobs and accounts are named by one rule, except that an account may start with a digit.
inline void write_name(ScriptWriter& out, std::string_view flag, std::string_view name) {
  constexpr std::size_t longest = 511;
  const std::string text = out.text(name).value_or("a");
  const bool is_reserved = is_listed(lowered(text), " none all template ");
  if (text.size() > longest || is_reserved || !is_alphanumeric_or(text, "_.-,%$=+()[]|")) {
    out.refuse(name,
               "a name has up to 511 letters, digits and _ . - , % $ = + ( ) [ ] |, and is not NONE, ALL or "
               "TEMPLATE");
  }
  if (name == "jobname" && is_digit(text[0])) out.refuse(name, "it cannot start with a digit");
  out.option(flag, name);
}

inline void write_path(ScriptWriter& out, std::string_view flag, std::string_view name) {
  const auto path = out.path(name);
  if (!path) return;
  if (contains(*path, ',')) out.refuse(name, "a comma separates paths");
  out.directive({flag, out.quoted(name, (contains(*path, ':') ? ":" : "") + *path)});  // An empty host first.
}

inline void write_order(ScriptWriter& out) {
  if (const auto array = out.array()) {
    if (array->ranges.size() > 1 || array->ranges[0].first < 1) {
      out.refuse("array", "it takes one range, from 1 up");
    }
    out.directive({"-t ", array->indices()});
    if (array->limit) out.directive({"-tc ", *array->limit});
  }
  std::string jobs;
  for (const Dependency& dependency : out.dependencies()) {
    if (dependency.kind != Dependency::ended) {
      out.refuse("dependency", "a job can only wait for others to end, however they do; write afterany:ID");
    }
    append_item(jobs, ",", dependency.job);
  }
  if (!jobs.empty()) out.directive({"-hold_jid ", jobs});
}

/// Grid Engine ignores the #! line. It starts a login shell by itself; the line's other options are set here.
inline void write_shell(ScriptWriter& out) {
  const Command shell = out.shell();
  out.directive({"-S ", out.quoted("shebang", shell[0])});
  Command options{"set"};
  for (std::string word : shell) {
    if (word == shell[0] || word == "--login") continue;
    if (word.starts_with('-')) std::erase(word, 'l');
    if (word != "-") options.push_back(word);
  }
  if (options.size() > 1) out.command({shell_command(options)});
}

inline void write(ScriptWriter& out) {
  constexpr std::string_view up_to_site =
      "each site names this itself; give the resource a flag in a machine file";
  if (out.gpus()) out.refuse("gpus_per_node", up_to_site);
  if (out.exclusive()) out.refuse("exclusive", up_to_site);
  write_slots(out);
  if (const auto memory = out.mebibytes()) {
    out.directive(
        {"-l h_vmem=", divide_up(*memory, out.tasks_per_node("memory_per_node") * out.shape.omp), "M"});
  }
  if (const auto time = out.seconds()) out.directive({"-l h_rt=", clock_text(*time)});
  out.option("-q ", "queue");
  write_name(out, "-A ", "account");
  write_name(out, "-N ", "jobname");
  write_path(out, "-o ", "output");
  write_path(out, "-e ", "error");
  write_order(out);
  write_shell(out);
  out.directive({"-cwd"});
  // Status 99 would rerun the job, and 100 would leave it in the queue.
  out.launch.after = "status=$?\ncase $status in 99 | 100) exit 1 ;; esac\nexit $status\n";
}

inline void add_resources(std::vector<ResourceOptions>& resources) {
  resources.push_back({.name = "parallel_environment",
                       .default_value = default_environment,
                       .format = Format::text,
                       .description = "parallel environment, which places the slots"});
}

inline constexpr Scheduler scheduler{.name = "sge",
                                     .submitter = "qsub",
                                     .pragma = "#$",
                                     .tag = "-",
                                     .separator = " ",
                                     .launcher = "mpirun",
                                     .array_index = "SGE_TASK_ID",
                                     .quote = quote,
                                     .write = write,
                                     .add_resources = add_resources,
                                     .splits_at_commas = true};

}  // namespace jobmeta::inline v0_2::detail::sge
