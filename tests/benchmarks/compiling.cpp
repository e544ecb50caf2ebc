// The rows that need the compiler.
#include <string>

#include <jobmeta/core/detail/text.hpp>

#include "bench.hpp"

namespace bench {
namespace {

using jobmeta::detail::cat;

Command compiler(const std::string& name, std::string_view source, const Command& options) {
  Command command{JOBMETA_COMPILER,
                  "-std=c++20",
                  "-O2",
                  "-I",
                  JOBMETA_SOURCE_DIR "/include",
                  scratch_file(name + ".cpp", source)};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

Work compiling(const std::string& name, std::string_view source, Command options = {}) {
  options.insert(options.end(), {"-c", "-o", scratch_file(name + ".o", "")});
  return [command = compiler(name, source, options)] { run(command); };
}

void compare_calls() {
  Work inja;
#ifdef JOBMETA_BENCH_INJA
  inja = compiling("inja", R"(#include <inja/inja.hpp>
                              std::string f() { return inja::render("#SBATCH -n {{ mpi }}", {{"mpi", 64}}); })",
                   {"-idirafter", JOBMETA_BENCH_INJA});
#endif
  compare("Compile a call of `Computer(\"slurm\").script()`",
          compiling("script", R"(#include <jobmeta/script.hpp>
                                 std::string f() { return jobmeta::Computer("slurm").script({{"mpi", 64}}, {"./a"}); })"),
          "one of `inja::render`", inja, "2");

  const Work nlohmann = compiling("nlohmann", R"(#include <fstream>
      #include <nlohmann/json.hpp>
      int f() { return nlohmann::json::parse(std::ifstream("distributed.json"))["self"]["rank"].get<int>(); })");
  compare("Compile a call of `discover()`",
          compiling("discover",
                    "#include <jobmeta/discover.hpp>\nint f() { return jobmeta::discover().rank(); }"),
          "one of `nlohmann::json::parse`", nlohmann, "0.5");
  compare(
      "Compile a use of a `Group` that another file found",
      compiling("group", "#include <jobmeta/group.hpp>\nint f(const jobmeta::Group& g) { return g.rank(); }"),
      "one of `nlohmann::json::parse`", nlohmann, "None");
  compare("Compile a call of a Dragon mapping", compiling("dragon", R"(#include <jobmeta/dragon.hpp>
                                 auto f(int i) { return jobmeta::dragon::localservices_cuid_from_index(i); })"),
          "one of `nlohmann::json::parse`", nlohmann, "None");
}

void compare_with_empty_program() {
  const std::string empty = scratch_file("empty", "");
  run(compiler("empty", "#include <iostream>\nint main() {}", {"-o", empty}));
  for (const char* command : {"import", "check"}) {
    compare(
        cat({"`jobmeta ", command, "`, whole process"}),
        [&] {
          run({JOBMETA_PROGRAM_DIR "/jobmeta", command, JOBMETA_SOURCE_DIR "/examples/data/job.sh"});
        },
        "an empty C++ program", [&] { run({empty}); }, "0.5");
  }
}

/// The instructions up to the first return.
std::string fast_path(const std::string& body) {
  const std::string assembly = output_of(compiler(
      "ids", "#include <jobmeta/dragon.hpp>\nextern \"C\" auto id(unsigned long i) { return " + body + "; }",
      {"-S", "-o", "-", "-fno-asynchronous-unwind-tables", "-fcf-protection=none"}));
  std::string names;
  for (const std::string_view line :
       jobmeta::detail::split(std::string_view(assembly).substr(assembly.find("\nid:")), "\n")) {
    if (line.starts_with('\t') && !line.starts_with("\t.")) {
      jobmeta::detail::append_item(names, " ", jobmeta::detail::split(line)[0]);
    }
    if (line.starts_with("\tret")) break;
  }
  return names;
}

}  // namespace

void compare_compiling() {
  compare_with_empty_program();
  compare_calls();
}

void print_instructions() {
  print_row({"Instructions for a constant node's CUID",
             fast_path("jobmeta::dragon::localservices_cuid_from_index(3).value")});
  print_row({"The same for a node known at run time",
             fast_path("jobmeta::dragon::localservices_cuid_from_index(i).value")});
  print_row({"The same by hand, unchecked", fast_path("(1UL << 62) + i")});
}

}  // namespace bench
