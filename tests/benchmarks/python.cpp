// jobmeta beside what a user of Python has.
#include <optional>
#include <string>

#include <jobmeta/group/valohai/io.hpp>
#include <jobmeta/json.hpp>

#include "bench.hpp"

namespace bench {
namespace {

using jobmeta::detail::cat;

constexpr const char* python = "/usr/bin/python3";

/// The median seconds of `statement` as Python itself times it, without its start or `setup`. Nothing if a
/// module is not installed.
std::optional<double> python_seconds(const std::string& setup, const std::string& statement) {
  const std::string seconds = output_of({python, "-c", R"(
import statistics, sys, timeit
try:
    print(statistics.median(timeit.repeat(sys.argv[2], "import gc; gc.enable(); " + sys.argv[1], number=1, repeat=9)))
except ImportError:
    pass
)",
                                         setup, statement});
  return seconds.empty() ? std::nullopt : std::optional(std::stod(seconds));
}

void compare_writing(std::size_t members) {
  const std::string name = cat({"Write ", members, " members as JSON"});
  if (!wanted(name)) return;
  const std::string file = scratch_file("written.json", group_json(members));
  const jobmeta::Group group = jobmeta::load_group<jobmeta::Json>(file);
  print_comparison(
      name, medians({[&] { keep(jobmeta::dump_group<jobmeta::Json>(group)); }})[0], "`json.dumps`",
      python_seconds(cat({"import json; tree = json.load(open('", file, "'))"}), "json.dumps(tree)"), "2");
}

Work env_command(const std::string& file) {
  return [file] { run({JOBMETA_PROGRAM_DIR "/jobmeta", "env", "--file", file}); };
}

void compare_large_env() {
  const std::string name = "`jobmeta env --file`, 100000 members, whole process";
  if (!wanted(name)) return;
  const std::string file = scratch_file("distributed.json", group_json(100000));
  const std::string setup = cat({"import os; os.environ['VH_CONFIG_DIR'] = os.path.dirname('", file,
                                 "'); from valohai import distributed"});
  print_comparison(name, medians({env_command(file)})[0], "valohai-utils' loader",
                   python_seconds(setup, "distributed.flush_state(); distributed.master()"), "12");
}

}  // namespace

void compare_with_python() {
  compare_writing(1000);
  compare_writing(100000);
  compare_large_env();
  compare(
      "`jobmeta env --file`, 3 members, whole process",
      env_command(scratch_file("three.json", group_json(3))), "`python3 -c 'import json'`",
      [] {
        run({python, "-c", "import json"});
      },
      "10");
}

}  // namespace bench
