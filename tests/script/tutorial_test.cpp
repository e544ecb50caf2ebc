
#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

// The examples of remotemanager's tutorial on Computers, with its results.
// Its --walltime is not a Slurm flag.

class TutorialComputer : public Computer {
 public:
  TutorialComputer() : Computer({.submitter = "sbatch", .pragma = "#SBATCH", .shebang = "#!/bin/bash"}) {
    add({.name = "mpi", .flag = "ntasks", .min = 1});
    add({.name = "omp", .flag = "cpus-per-task", .min = 1, .max = 64});
    add({.name = "nodes", .flag = "nodes", .optional = false});
    add({.name = "time",
         .flag = "walltime",
         .default_value = 3600,
         .optional = false,
         .format = Format::time});
    add({.name = "test", .flag = "test"});
  }

  auto mpi() { return (*this)["mpi"]; }
  auto omp() { return (*this)["omp"]; }
  auto nodes() { return (*this)["nodes"]; }
};

std::string tutorial_script(int mpi, int nodes, bool has_time = true) {
  return cat({"#!/bin/bash\n#SBATCH --ntasks=", mpi, "\n#SBATCH --cpus-per-task=4\n#SBATCH --nodes=", nodes,
              "\n", has_time ? "#SBATCH --walltime=01:00:00\n" : ""});
}

TEST_CASE("tutorial: resources", "[script]") {
  CHECK(Resource({.name = "nodes", .flag = "nodes"}).optional());
  CHECK_FALSE(Resource({.name = "nodes", .flag = "nodes", .optional = false}).optional());
  CHECK_FALSE(Resource({.name = "nodes", .flag = "nodes"}).has_value());
  CHECK(Resource({.name = "nodes", .flag = "nodes", .default_value = 1}).value() == 1);
  Resource nodes({.name = "nodes", .flag = "nodes", .max = 64});
  nodes = 16;
  CHECK(message_of<ValueError>([&] { nodes = 128; }) == "128 for nodes is more than maximum value 64");
  CHECK(nodes.text() == "16");
  CHECK(Resource({.name = "int", .value = 20.0 / 5}).text() == "4");
  CHECK(Resource({.name = "flt", .value = 20.0 / 5, .format = Format::floating}).text() == "4.0");
  CHECK(Resource({.name = "time", .value = 86400, .format = Format::time}).text() == "24:00:00");
  Resource value({.name = "value", .default_value = 10});
  const Resource prefixed({.name = "strprefix", .default_value = concat_basic("test_", value)});
  CHECK(prefixed.text() == "test_10");
  value = 12;
  CHECK(prefixed.text() == "test_12");
}

TEST_CASE("tutorial: a subclass", "[script]") {
  TutorialComputer computer;
  CHECK(message_of<ValueError>([&] { return computer.script(); }) == "missing required arguments: ['nodes']");
  CHECK_FALSE(computer.valid());
  CHECK(computer.missing() == Strings{"nodes"});
  CHECK(computer.script({{"omp", 4}, {"mpi", 64}, {"nodes", 8}}) == tutorial_script(64, 8));
  computer.mpi() = 4;
  computer.omp() = 4;
  computer.nodes() = 1;
  CHECK(computer.script() == tutorial_script(4, 1));
  CHECK(computer.arguments() == Strings{"mpi", "nodes", "omp", "test", "time"});
  CHECK(computer.required() == Strings{"nodes"});
  CHECK((computer.missing().empty() && computer.valid()));

  computer.mpi() = 128;
  computer.nodes() = computer.mpi() * computer.omp() / 128;
  CHECK(computer.script() == tutorial_script(128, 4));
  computer.mpi() = 112;
  CHECK(computer.script() == tutorial_script(112, 4));
}

TEST_CASE("tutorial: a dynamic default", "[script]") {
  Computer computer =
      with_resources({{.name = "mpi", .flag = "ntasks"}, {.name = "omp", .flag = "cpus-per-task"}});
  computer.add({.name = "nodes", .flag = "nodes", .default_value = computer["mpi"] * computer["omp"] / 128});
  computer["mpi"] = 128;
  computer["omp"] = 4;
  CHECK(computer.script() == tutorial_script(128, 4, false));
  computer["mpi"] = 256;
  CHECK(computer.script() == tutorial_script(256, 8, false));
}

}  // namespace
}  // namespace test
