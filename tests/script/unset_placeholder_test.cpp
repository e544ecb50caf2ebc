#include <algorithm>
#include <map>

#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

std::string filled(std::string_view text, std::string_view words = "") {
  return parse_template(text, "t").script(settings(words));
}

TEST_CASE("an unset placeholder takes along a line that the script can do without", "[script]") {
  for (const char* line :
       {"#SBATCH --account=#x#", "#SBATCH --mem=#x#G -n #y:default=1#", "# Made for #x#.", "#x#",
        "  #x#  # More lines.", "module #x#", "module load #x# 2>/dev/null", "export NAME=#x#",
        "export PATH=#x#:$PATH", "export NAME=\"a #x#\";", "#x:default=1:hidden# #y:hidden#",
        "#y:default={x}.out#\n#x#", "./tool --in #x:empty_treatment=line# >log &",
        "./debug # #x:empty_treatment=line#"}) {
    CAPTURE(line);
    CHECK(filled(cat({"a\n", line, "\nb # $NAME\n"})) == "a\nb # $NAME\n");
  }
  CHECK(filled("a\n#x#") == "a\n");
  CHECK(filled("a &&\n# #x#\nb") == "a &&\nb");
  CHECK(filled("if a; then\n#x#\nb\nfi") == "if a; then\nb\nfi");
  CHECK(filled("case $1 in\na)\n#x#\n;;\nesac") == "case $1 in\na)\n;;\nesac");
  CHECK(filled("list=(\n#x#\n)") == "list=(\n)");
  CHECK(filled("cat <<E\n#x#\nk=#y:empty_treatment=line#\nE") == "cat <<E\nE");
  CHECK(filled("run \\\n  #x# \\\n  --seed #y:empty_treatment=line# \\\n  b") == "run \\\n  b");
}

TEST_CASE("anywhere else it is a missing value", "[script]") {
  struct Row {
    std::string text;
    std::size_t line;
  };
  const std::vector<Row> rows{
      {"cd #x#\nrm -rf ./*", 1},
      {"srun ./solver --seed #x:optional=True#", 1},
      {"sed \"s/#x#/100/\" f", 1},
      {"#!#x#\ndate", 1},
      {"#x# #program:default=./a#", 1},
      {"#x# \\\n  b", 1},
      {"a \\\n  #x#\nb", 2},
      {"a \\\n  --seed #x# \\\n  b", 2},
      {"a && \\\n  #x# \\\n  b", 2},
      {"a \\\n# #x#\nb", 2},
      {"a &&\n#x#\nb", 2},
      {"a |\n  # Sorts.\n  #x#\nb", 3},
      {"#x# |\nb", 1},
      {"if a; then b\nelif #x#; then c\nfi", 2},
      {"if\n#x#\nthen b; fi", 2},
      {"for f in #x#; do\nb\ndone", 1},
      {"for f in a; do\n  # Only this.\n  #x#\ndone", 3},
      {"f() {\nmodule load #x#\n}", 2},
      {"if a; then\nb\nelse\n#x#\nfi", 4},
      {"module load #x# && b", 1},
      {"module load #x#\nif [ $? != 0 ]; then exit 1; fi", 1},
      {"export DIR=#x#\nrm -rf \"${DIR}\"/*", 1},
      {"export N=#x#\necho $((N + 1))", 1},
      {"export DIR=#x#\ncd #d:default=$DIR#", 1},
      {"export N=#x#\necho $((10-N)) ", 1},
      {"export N=#x#\necho $((10 -N))", 1},
      {"export N=#x#\necho $((10/N))", 1},
      {"d=$(\n#x#\n)", 2},
      {"export A=#x# B=1", 1},
      {"export A=$(sed s/#x#/1/ f)", 1},
      {"cat <<E\nk=#x#\nE", 2},
      {"ssh host \"\ncd #x#\nrm -rf ./*\"", 2},
      {"bash <<E\na &&\n#x#\nb\nE", 3},
  };
  for (const Row& row : rows) {
    CAPTURE(row.text);
    const Computer computer = parse_template(row.text, "t");
    CHECK(computer.missing() == Strings{"x"});
    CHECK(computer.required() == Strings{"x"});
    CHECK_FALSE(computer.valid());
    CHECK(computer.valid(settings("x=1")));
    const auto error = error_of<ValueError>([&] { return computer.script(); });
    REQUIRE(error);
    CHECK(error->file() == "t");
    CHECK(error->line() == row.line);
    CHECK(error->resource() == "x");
  }
}

TEST_CASE("the error names the line and the ways out", "[script]") {
  CHECK(
      message_of<ValueError>([] { return filled("\ncd #scratch#"); }) ==
      "t:2: missing required arguments: ['scratch']: #scratch# has no value, and its line cannot be dropped, "
      "because that would change what the script does. Give it a value or a default; or say "
      "empty_treatment=local to drop just the placeholder, or empty_treatment=line to drop the line; or, if "
      "it "
      "is no placeholder, write \\#scratch\\#");
  CHECK(parse_template("#base#\ncd #dir:default={base}/x#").missing() == Strings{"base"});
  CHECK_FAILS(filled("#a:default=1:hidden#\ncd #a#"), ValueError, "t:2: #a# is hidden");
}

TEST_CASE("no line goes with a value of the caller's, even if the author asks", "[script]") {
  const Computer computer = parse_template("#SBATCH --time=#time# --account=#account#\n");
  CHECK(computer.script().empty());
  CHECK(computer.missing(settings("time=5")) == Strings{"account"});
  CHECK_FAILS(computer.script(settings("time=5")), ValueError, "carries the value that was given for time");
  CHECK_FAILS(filled("./a #in# #seed:empty_treatment=line#", "in=f"), ValueError, "given for in");
  CHECK_FAILS(filled("#n:hidden#\n#SBATCH -N #nodes:default={n/2}# -A #a#", "n=4"), ValueError,
              "given for nodes");
}

TEST_CASE("no line goes if the shell structure would change, even if the author asks", "[script]") {
  for (const char* text : {"a &&\nb @\nc", "a @ | b", "a @ \\\n b", "while a; do\nb @\ndone",
                           "if a @; then b; fi", "echo \"@\nb\""}) {
    CAPTURE(text);
    CHECK(parse_template(replaced(text, "@", "#x:empty_treatment=line#")).missing() == Strings{"x"});
  }
  CHECK(parse_template("a &&\n#x:empty_treatment=local#\nb").missing() == Strings{"x"});
  const Computer loop = parse_template("while a; do\n#x#\n#y#\ndone");
  CHECK(loop.missing().size() == 1);
  CHECK(loop.script(settings("x=b")) == "while a; do\nb\ndone");
  CHECK_FALSE(parse_template("export DIR=#x#").valid({}, {"sh", "-c", "cd $DIR"}));
  CHECK_FALSE(Computer({.extra = "cd $DIR", .script_template = "export DIR=#x#\n#extra#"}).valid());
}

TEST_CASE("an unset placeholder in a trailing comment is text", "[script]") {
  for (const char* text : {"./solver x  # tuned for #TODO#\n", "#SBATCH -n 1  # ask #who#\n"}) {
    CHECK(filled(text) == text);
  }
  CHECK(filled("./solver x  # for #who#", "who=us") == "./solver x  # for us");
}

TEST_CASE("an author can drop just the placeholder, or keep it", "[script]") {
  CHECK(filled("a #x:empty_treatment=local#.\nb #y:empty_treatment=IGNORE#") ==
        "a .\nb #y:empty_treatment=IGNORE#");
  CHECK(Computer({.script_template = "a #x#", .empty_treatment = EmptyTreatment::local}).script() == "a ");
  CHECK(Computer({.script_template = "a #x#\nb", .empty_treatment = EmptyTreatment::line}).script() == "b");
  CHECK_FAILS(
      Computer({.script_template = "sed 's#a#b#' f", .empty_treatment = EmptyTreatment::local}).script(),
      ValueError, "may be no placeholder");
}

/// Writes random scripts whose commands log their arguments. A placeholder pN is given the value vN.
class TemplateMaker {
 public:
  explicit TemplateMaker(Random& random) : random_(random) {}

  std::string script() {
    return "log() { echo \"$*\" >&3; }; no() { log \"$@\"; false; }; module() { log \"$@\"; }\n" + block(2);
  }

  Settings values;

 private:
  std::string word() { return cat({"w", ++count_}); }

  std::string placeholder(const std::string& value_prefix = "", bool may_ask = true) {
    const std::string name = cat({"p", ++count_});
    values.push_back({name, raw(cat({value_prefix, "v", count_}))});
    return cat({"#", name, may_ask && random_.chance(33) ? ":empty_treatment=line" : "", "#"});
  }

  std::string command() {
    switch (random_.between(0, 7)) {
      case 0: return placeholder("log ");
      case 1: return "module " + placeholder();
      case 2: return "log " + placeholder();
      case 3: return "no " + placeholder();
      case 4: return "no " + word();
      case 5: return cat({"log ", word(), " # ", placeholder("", false), "\nlog ", word()});
      default: return "log " + word();
    }
  }

  std::string argument() { return random_.chance() ? word() : placeholder(); }

  std::string block(int depth) {
    std::string lines;
    for (int i = random_.between(1, 3); i > 0; --i) lines += statement(depth) + '\n';
    return lines;
  }

  // Each @ in a shape is a command, each % an argument, each ^ a block, and each ~ one new variable.
  std::string statement(int depth) {
    const Strings flat{"@",
                       "@",
                       "@",
                       "@",
                       "@ &&\n@",
                       "@ ||\n@",
                       "@ |\ncat",
                       "true |\n@",
                       "@; @",
                       "! @",
                       "# %\n@",
                       "log x \\\n% \\\n%",
                       "log y \\\n% \\\n% \\\nz",
                       "export ~=%",
                       "export ~=%\nlog $~",
                       "@\nlog $?",
                       "cat >&3 <<E\n%\n%\nE",
                       "log \"a\n%\nb\""};
    const Strings nested{"if @; then\n^fi",
                         "if\n@\nthen\n^elif @; then\n^else\n^fi",
                         "for i in 1 %; do\n^done",
                         "for i in 1 2\ndo\n^done",
                         "{\n^}",
                         "(\n^)",
                         "~() {\n^}\n~",
                         "case a in\na)\n^;;\nesac",
                         "~=$(\n^)"};
    const std::string variable = cat({"V", ++count_});
    std::string text;
    for (const char c : random_.pick(depth > 0 && random_.chance(30) ? nested : flat)) {
      switch (c) {
        case '@': text += command(); break;
        case '%': text += argument(); break;
        case '^': text += block(depth - 1); break;
        case '~': text += variable; break;
        default: text += c;
      }
    }
    return text;
  }

  Random& random_;
  int count_ = 0;
};

/// The words that a script's commands log, in order, without `left_out`.
Strings logged_words(const std::string& script, const Strings& left_out = {}) {
  Strings words = split(run({"bash", "-c", "exec 3>&1 >/dev/null; " + script}).output, " \n");
  std::erase_if(words, [&](const std::string& word) { return std::ranges::count(left_out, word) > 0; });
  return words;
}

TEST_CASE("leaving values unset never alters the other commands", "[script][property]") {
  Random random(12);
  int with_unset_values = 0;
  for (int i = 0; i < 400; ++i) {
    TemplateMaker maker(random);
    const std::string text = maker.script();
    const Computer computer = parse_template(text);

    // Half of the values are left out, and then those given after all that the template asks for.
    Settings given;
    Settings unset;
    for (const Setting& value : maker.values) (random.chance() ? given : unset).push_back(value);
    for (Strings missing; !(missing = computer.missing(given)).empty();) {
      const auto wanted = std::ranges::find(unset, missing.front(), &Setting::name);
      REQUIRE(wanted != unset.end());
      given.push_back(*wanted);
      unset.erase(wanted);
    }
    if (unset.empty()) continue;
    ++with_unset_values;

    const std::string script = computer.script(given);
    CAPTURE(text, script);
    Strings unset_words;
    for (const Setting& value : unset) unset_words.push_back("v" + value.name.substr(1));
    CHECK(run({"bash", "-n"}, script).errors.empty());
    CHECK(logged_words(script) == logged_words(computer.script(maker.values), unset_words));
  }
  CHECK(with_unset_values > 100);
}

}  // namespace
}  // namespace test
