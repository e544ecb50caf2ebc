#include <sstream>

#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

static_assert(std::is_assignable_v<ResourceHandle, int> && !std::is_assignable_v<ResourceHandle&, int>);
static_assert(!std::is_assignable_v<ResourceHandle&, ResourceHandle> &&
              !std::is_assignable_v<ResourceView, int>);
template <class T>
concept Indexable = requires(T&& computer) {
  std::forward<T>(computer)["a"];
};
static_assert(Indexable<Computer&> && Indexable<const Computer&> && !Indexable<Computer>);

Computer abc() {
  return with_resources({{.name = "a", .flag = "a"}, {.name = "b", .flag = "b"}, {.name = "c", .flag = "c"}});
}

TEST_CASE("assignments keep their types", "[script]") {
  Computer c = abc();
  c["a"] = 0;
  c["b"] = "x";
  c["c"] = c["a"];
  CHECK(directives(c) == "--a=0; --b=x; --c=0");
  c["A"] = 2;
  c["b"].reset();
  CHECK(directives(c) == "--a=2; --c=2");
  c["a"] = std::nullopt;
  CHECK(directives(c).empty());
}

TEST_CASE("a copy is independent, and formulas do not mix Computers", "[script]") {
  Computer original = abc();
  original["a"] = 1;
  original["b"] = original["a"] * 2;
  Computer copy = original;
  copy["a"] = 5;
  CHECK(directives(original) == "--a=1; --b=2");
  CHECK(directives(copy) == "--a=5; --b=10");
  CHECK_FAILS(copy["c"] = original["a"] * 2, ValueError, "another Computer");
  CHECK_FAILS(copy["a"] + original["a"], ValueError, "another Computer");
  CHECK_FAILS(copy.script({{"c", original["a"]}}), ValueError, "another Computer");
  CHECK_FAILS(Resource({.name = "r", .value = copy["a"]}), ValueError, "another Computer");
}

TEST_CASE("a Computer that was moved from is an empty one", "[script]") {
  for (Computer source : {abc(), built_in("slurm"), parse_template("#a:default=1#")}) {
    const std::string script = source.script();
    const DynamicValue formula = source[source.arguments().front()] == 1;
    const Computer target = std::move(source);
    CHECK(target.script() == script);
    CHECK(target.evaluate(formula).kind() == Value::Kind::boolean);

    // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    CHECK(source.arguments().empty());
    source.add({.name = "x", .flag = "x", .value = 2});
    CHECK(source.script() == "#!/bin/bash\n--x=2\n");
    CHECK_FAILS(target.evaluate(source["x"]), ValueError, "another Computer");
    // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  }
}

TEST_CASE("a handle does not outlive its resource unnoticed", "[script]") {
  Computer computer = abc();
  const ResourceView view = computer["c"];
  computer = Computer();
  CHECK_FAILS(view.value(), ValueError, "unknown resource \"c\"");
}

TEST_CASE("null pointers, optionals and paths are settings", "[script]") {
  const Computer c = abc();
  const char* unset = nullptr;
  CHECK(directives(c, {{"a", unset}, {"b", raw(unset)}}).empty());
  CHECK(directives(c, {{"a", std::optional<int>()}, {"b", std::optional(4)}}) == "--b=4");
  CHECK(directives(c, {{"a", std::optional<std::string>("x")}}) == "--a=x");
  CHECK(directives(c, {{"a", std::filesystem::path("/x") / "y z"}}) == "--a=\"/x/y z\"");
  CHECK_FAILS(Computer{unset}, ValueError, "null pointer");
  CHECK_FAILS(c[unset], ValueError, "null pointer");
}

TEST_CASE("resources print to streams", "[script]") {
  Computer c = abc();
  c["a"] = 4;
  std::ostringstream out;
  out << c["a"] << ' ' << Resource({.name = "r", .value = "x"});
  CHECK(out.str() == "4 x");
}

TEST_CASE("an error names its resource in a field", "[script]") {
  const auto resource_of = [](std::string_view words) {
    return error_of<ValueError>([&] { return built_in("flux").script(settings(words)); }).value().resource();
  };
  CHECK(resource_of("mpi=0") == "mpi");
  CHECK(resource_of("time=soon") == "time");
  CHECK(resource_of("array=1-2") == "array");
  CHECK(resource_of("dependency=before:1") == "dependency");
}

TEST_CASE("a call and a failed change leave no state", "[script]") {
  Computer c = with_resources({{.name = "mpi", .flag = "ntasks", .default_value = 2, .min = 1, .max = 8}});
  CHECK_FAILS(c.script({{"mpi", 99}}), ValueError, "99 for mpi is more than maximum value 8");
  CHECK_FAILS(c["mpi"] = 99, ValueError, "more than maximum");
  CHECK(directives(c, {{"MPI", 0.5}}) == "--ntasks=1");
  CHECK(directives(c, {{"mpi", {}}}) == "--ntasks=2");
  CHECK_FAILS(c.script({{"mip", 1}}), ValueError, "unknown resource \"mip\"; did you mean \"mpi\"?");
  CHECK_FAILS(c.script({{"mpi", 1}, {"MPI", 2}}), ValueError, "given twice");
  CHECK_FAILS(c.add({.name = "MPI"}), ValueError, "already");
  CHECK_FAILS(c.define({{.name = "fine"}, {.name = "no good"}}), ValueError, "resource name");
  CHECK(c.arguments() == Strings{"mpi"});
}

TEST_CASE("cycles and faults in formulas name the resources", "[script]") {
  Computer c = abc();
  c["a"] = c["a"] + 1;
  CHECK_FAILS(c.script(), ValueError, "cycle: a -> a");
  c["a"] = c["b"] + 1;
  c["b"] = c["a"] + 1;
  CHECK_FAILS(c.script(), ValueError, "cycle: a -> b -> a");
  CHECK_FALSE(c.valid());
  c["b"] = 1 / c["c"];
  CHECK(message_of<ValueError>([&] { return c.script({{"c", 0}}); }) == "b: division by zero");
  c.define({{.name = "c", .flag = "c", .max = named("d") * 2}, {.name = "d", .default_value = 2}});
  CHECK_FAILS(c.script({{"c", 5}}), ValueError, "5 for c is more than maximum value 4");
}

TEST_CASE("what is missing is named once, and only when it is needed", "[script]") {
  Computer c = with_resources(
      {{.name = "mpi", .value = 4},
       {.name = "omp"},
       {.name = "nodes", .default_value = named("mpi") * named("omp") / 128, .optional = false}});
  CHECK(c.missing() == Strings{"omp"});
  CHECK(c.required().empty());
  CHECK(c.valid({{"omp", 1}}));

  c = with_resources(
      {{.name = "a", .flag = "a", .needs = {"C"}}, {.name = "b", .needs = {"c"}}, {.name = "c"}});
  CHECK(c.valid());
  CHECK(c.missing(settings("a=1 b=1")) == Strings{"c"});
  CHECK(c.required(settings("a=1")) == Strings{"c"});
  CHECK(directives(c, settings("a=1 c=1")) == "--a=1");
  CHECK_FAILS(c.add({.name = "d", .needs = {"nothing"}}), ValueError, "d: unknown resource \"nothing\"");
}

TEST_CASE("a resource stands in for those it replaces", "[script]") {
  const Computer c =
      with_resources({{.name = "mem", .flag = "mem", .default_value = "1G", .replaces = {"per_cpu"}},
                      {.name = "per_cpu", .flag = "mem-per-cpu", .optional = false, .replaces = {"mem"}}});
  CHECK(directives(c) == "--mem=1G");
  CHECK(directives(c, settings("per_cpu=2G")) == "--mem-per-cpu=2G");
  CHECK(directives(c, settings("per_cpu=2G mem=3G")) == "--mem=3G; --mem-per-cpu=2G");
}

TEST_CASE("lines take tags, separators, switches and hidden resources", "[script]") {
  Computer c = with_resources({{.name = "a", .flag = "N", .tag = "-", .separator = " ", .value = 2},
                               {.name = "b", .flag = "b", .value = 3, .hidden = true},
                               {.name = "c", .flag = "c", .tag = "", .separator = "", .value = named("b")},
                               {.name = "on", .flag = "requeue", .value = true},
                               {.name = "word", .flag = "word", .value = "true", .format = Format::text}});
  CHECK(directives(c) == "-N 2; c3; --requeue; --word=true");
  CHECK(directives(c, settings("on=False")) == "-N 2; c3; --word=true");
  CHECK_FAILS(c["a"] = "", ValueError, "empty value");
  c.add_extra("module load x");
  c.add_extra("echo hi\r\n");
  CHECK(c.script().ends_with("--word=true\nmodule load x\necho hi\n"));
  CHECK(c.script({{"extra", raw("date")}}).ends_with("--word=true\ndate\n"));
  CHECK_FAILS(c.script({{"extra", "date"}}), ValueError, "jobmeta::raw()");
  c.set_extra("hostname");
  CHECK(c.script().ends_with("--word=true\nhostname\n"));
}

TEST_CASE("flags may have their dashes, and a switch takes yes and no", "[script]") {
  const Computer c = with_resources({{.name = "qos", .flag = "--qos"},
                                     {.name = "kind", .flag = "-C"},
                                     {.name = "r", .flag = "requeue", .default_value = true}});
  CHECK(directives(c, settings("qos=high kind=gpu r=no")) == "--qos=high; -C gpu");
  CHECK(directives(c, settings("r=1")) == "--requeue");
}

TEST_CASE("a value never leaves its directive", "[script]") {
  Computer c = abc();
  CHECK(directives(c, {{"a", "a b"}, {"b", R"(x#"y\)"}, {"c", ""}}) == R"(--a="a b"; --b="x#\"y\\"; --c="")");
  CHECK_FAILS(c["a"] = "x\necho hi", ValueError, "a: a directive cannot hold the line break");
  CHECK_FAILS(c.script({{"a", raw("x\necho hi")}}), ValueError, "line break");
  CHECK_FAILS(c.add({.name = "d", .flag = "x\ny"}), ValueError, "one line");
  Computer shell({.tag = "export "});
  shell.add({.name = "v", .flag = "V", .value = "$(id)"});
  CHECK(shell.script() == "#!/bin/bash\nexport V='$(id)'\n");
}

TEST_CASE("a hook writes lines of another shape", "[script]") {
  Computer c({.pragma = "#PBS", .tag = "-", .separator = " ", .directives = [](const Directives& values) {
                return Strings{values.line("queue").value_or("# no queue"),
                               cat({values.pragma(), " -l nodes=", values.quoted("nodes"),
                                    ":ppn=", values["mpi"].integer() / 2})};
              }});
  c.define({{.name = "nodes"}, {.name = "mpi", .value = 8}, {.name = "queue", .flag = "q"}});
  CHECK(c.script(settings("nodes=2 queue=long")) == "#!/bin/bash\n#PBS -q long\n#PBS -l nodes=2:ppn=4\n");
  CHECK_FAILS(c.script(), ValueError, "missing required arguments: ['nodes']");
  CHECK_FAILS(dump_computer<Json>(c), ValueError, "hook");
}

TEST_CASE("a hand-built machine leaves the number of tasks to its scheduler", "[script]") {
  const Computer c =
      with_resources({{.name = "mpi", .flag = "ntasks", .value = 2}, {.name = "omp", .value = 8}});
  CHECK(
      c.script({}, {"./a", "b c"}).ends_with("export OMP_NUM_THREADS=8\nsrun --cpus-per-task=8 ./a 'b c'\n"));
  Computer plain;
  plain.add({.name = "mpi", .value = 2});
  CHECK(plain.script({}, {"./a"}) == "#!/bin/bash\nmpirun -n 2 ./a\n");
  CHECK(Computer().script({}, {"date"}) == "#!/bin/bash\ndate\n");
}

}  // namespace
}  // namespace test
