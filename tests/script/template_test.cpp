
#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

std::string rendered(std::string_view text, const Settings& given = {}) {
  return parse_template(text, "t").script(given);
}

TEST_CASE("placeholders take values, defaults and formulas in any letter case", "[script]") {
  const Computer computer = load_computer(sample("job.template"));
  CHECK(computer.script(settings("MPI=100 omp=3 time=90m")) ==
        "#!/bin/bash\n#SBATCH --ntasks=100\n#SBATCH --cpus-per-task=3\n#SBATCH --nodes=3\n#SBATCH "
        "--time=01:30:00\n\n"
        "export OMP_NUM_THREADS=3\ncd $SLURM_SUBMIT_DIR\nsrun ./solver input.dat\n");
  CHECK(computer.required() == Strings{"mpi"});
  CHECK(computer.options().submitter == "sbatch");
  CHECK_FAILS(computer.script(), ValueError, "missing required arguments: ['mpi']");

  Computer stored = parse_template("#a:optional=False# #b:default={a*2}#");
  stored["a"] = 4;
  CHECK(stored["b"].value() == 8);
  CHECK(stored.missing().empty());
}

TEST_CASE("options are read as remotemanager's users write them", "[script]") {
  const auto both = settings("a=1 b=2");
  CHECK(rendered("#a##b#", both) == "12");
  CHECK(rendered("#b# #a#b#c#", settings("a=1 b=2 c=3")) == "2 1b3");
  CHECK(rendered(
            R"(#a:default=01:00:00# #b:default=01:00:hidden=0# #c:default=01\:00# #d:default={'01:00#'}#)") ==
        "01:00:00 01:00 01:00 01:00#");
  CHECK(rendered("#a:default=007# #b:default=3.10# #c:default=inf# #d:default='x:min=1'# #e:default=it's#") ==
        "007 3.10 inf 'x:min=1' it's");
  CHECK(
      rendered(
          R"(#a:default=${HOME}/x# #b:default=\{b\}# #c:default={b}:static=True# #d:default={1+1}:static=False#)") ==
      "${HOME}/x {b} {b} 2");
  CHECK(rendered("#a:default=8# #b:default=r_{ a }# #c:default=r_{a/2}#") == "8 r_8 r_4");
  CHECK(rendered("#a:default=False# #b:default={'y' if a else 'n'}# #c:default={1 > 0}#") == "False n True");
  CHECK(rendered("#a:default=60:format=time# #b:default={a*2}#") == "00:01:00 120");
  CHECK(rendered("#a:default=3# #b:default={a/2}# #c:default={b*2}#") == "3 2 4");
  CHECK(rendered("#a:default=1:min=1# #a:default=1:min=1# #A# #b# #b:value=5:mode=x#") == "1 1 1 5 5");
  CHECK(rendered("x#a:default=:static=0#x\n#b:default=#\n") == "xx\n");
  CHECK(rendered("#a: default = 1# #b:default=1: min=1# #note: default=1") == "1 1 #note: default=1");
  CHECK(rendered("#größe:default=1#") == "1");
  CHECK_FAILS(rendered("#a:requires=B#\n#b#", settings("a=1")), ValueError,
              "missing required arguments: ['b']");
  CHECK_FAILS(rendered("#a:max={b*2}# #b#", settings("a=9 b=2")), ValueError,
              "9 for a is more than maximum value 4");
  CHECK_FAILS(rendered("#a:default={b+1}# #b:default={a+1}#"), ValueError, "cycle: a -> b -> a");
  CHECK_FAILS(rendered("#a#", settings("b=1")), ValueError, "unknown resource \"b\"");
}

TEST_CASE("a malformed placeholder is refused with its line", "[script]") {
  CHECK_FAILS(rendered("\n#a:defualt=1#"), InputError,
              "t:2: unknown option \"defualt\"; did you mean \"default\"?");
  CHECK_FAILS(rendered("#a:default=x}#"), InputError, "t:1: \"x}\": position 2");
  CHECK_FAILS(rendered("#a:default={1+1#"), InputError, "position 5: expected \"}\"");
  CHECK_FAILS(rendered("#a:default=1\n#"), InputError, "not closed");
  CHECK_FAILS(rendered("#a:min=1#\n#a:min=2#"), InputError,
              "t:2: \"#a:min=2#\" has other options than on line 1");
  CHECK_FAILS(rendered("#a:optional=maybe#"), InputError, "expected true or false");
  CHECK_FAILS(rendered("#a:format=tiem#"), InputError, "did you mean \"time\"");
  CHECK_FAILS(rendered("#a:oops#"), InputError, "expected key=value");
  CHECK_FAILS(rendered("#mpi#\n#a:default={mip}#"), InputError, "t:2: a: unknown resource \"mip\"");
  CHECK_FAILS(rendered("#a:requires=z#"), InputError, "unknown resource \"z\"");
  CHECK_FAILS(rendered(std::string("\xFF\xFE#\0a\0", 6)), InputError, "UTF-16");
  CHECK_FAILS(rendered(std::string(limits::machine_file_bytes + 1, 'x')), InputError, "limit of 4 MiB");
}

TEST_CASE("text outside placeholders is kept byte for byte", "[script]") {
  for (const char* text :
       {"a \\\n  b\nprintf \"a\\n\"\n", "echo ${v#pre#} ${v##*#x#} ${#list[@]} ${f[0]#a#} ${@#a#} $# $#x#",
        "###Title###\n## note ##\n##a##", "#TODO: fix\n#SBATCH -n 1 # see #12, #13",
        "#SUBMISSION_SUBSTITUTION#\n", "#", "$", "\\", "é\n\n", "${open #"}) {
    CHECK(rendered(text) == text);
  }
  CHECK(rendered("\xEF\xBB\xBF#a#\r\nb\r\n", settings("a=1")) == "1\nb\n");

  CHECK(rendered("${N:-#a#} ##a#", settings("a=1")) == "${N:-1} #1");
  CHECK_FAILS(rendered("\nsed 's#a#b#'"), ValueError, "may be no placeholder");
  for (const char* text : {"sed -e 's#/x/#b#'", "sed 's# #_#' f", "sed 's#a b/#c#'"}) {
    CHECK_FAILS(rendered(text), ValueError, "may be no placeholder");
  }
  CHECK_FAILS(rendered("a\r#b#\r"), InputError, "CR alone");
}

TEST_CASE("a backslash escapes a sign only where that could belong to a placeholder", "[script]") {
  for (const char* text :
       {R"(grep -v \# data.txt)", R"(grep -v '^\#' f | cut -d\# -f1)", R"(echo \#12 \\#)"}) {
    CHECK(rendered(text) == text);
  }
  CHECK(rendered(R"(sed 's\#a\#b\#' \#)") == R"(sed 's#a#b#' \#)");
  CHECK(rendered(R"(sed 's\#/x/\#b\#g')") == "sed 's#/x/#b#g'");
  CHECK(rendered(R"(echo "\#a# #b\# \#c:default=1 2\#")") == R"(echo "#a# #b# #c:default=1 2#")");
  CHECK(rendered(R"(echo \##a#)", settings("a=1")) == R"(echo \#1)");
}

TEST_CASE("a comma in place of a colon is refused", "[script]") {
  for (const char* text : {"#T:default=02:00:00,format=time#", "#T:default=1, min=1#", "#T:default=1,hidden#",
                           "#T,default=1#"}) {
    CHECK_FAILS(rendered(text), InputError, "a colon is meant");
  }
  CHECK(rendered("#a:default=x=1,y=2# #b:default={max(1,2)}# #c:default=a{','}min=1#") ==
        "x=1,y=2 2 a,min=1");
}

TEST_CASE("a template keeps the fractions that it is given", "[script]") {
  const Computer computer = parse_template("#lr:max=1# #twice:default={lr*2}# #half:default={lr/2}#");
  CHECK(computer.script({{"lr", "0.001"}}) == "0.001 0.002 0.0005");
  CHECK(computer.script({{"lr", 0.001}}) == "0.001 0.002 0.0005");
  CHECK(computer.script({{"lr", 0.1F}}) == "0.1 0.2 0.05");
  CHECK(computer.script({{"lr", "1e-3"}}) == "1e-3 0.002 0.0005");
  CHECK(computer.script({{"lr", 1.0}}) == "1 2 0.5");
  CHECK_FAILS(computer.script({{"lr", 1.5}}), ValueError, "1.5 for lr is more than maximum value 1");
  CHECK(rendered("#lr:max=1#", {{"lr", 3.1622776601683794e-05}}) == "3.1622776601683795e-05");
  CHECK(rendered("#a:default=0.25# #b:default={a*2}# #c:default={b*3}# #d:default={1e-3}#") ==
        "0.25 0.5 1.5 0.001");
  CHECK(rendered("#a# #b:default={a*3}#", {{"a", 1.0 / 3000}}) == "0.0003333333333333333 0.001");
  CHECK(rendered("#a# #b:default={a*2}#", {{"a", "3.1622776601683795e-05"}}) ==
        "3.1622776601683795e-05 6.324555320336759e-05");
  CHECK(rendered("#a:max=1#", {{"a", 1e-30}}) == "1e-30");
  CHECK(rendered("#a:default=32# #b:default={a*0.001}#") == "32 0.032");
}

TEST_CASE("a template rounds up quotients of whole numbers, and what is asked to be whole", "[script]") {
  CHECK(rendered("#mpi# #n:default={mpi*4/128}#", settings("mpi=112")) == "112 4");
  CHECK(rendered("#n:default={7/2}#") == "4");
  CHECK(rendered("#mpi# #n:default={mpi/128.0}#", settings("mpi=201")) == "201 2");
  CHECK(rendered("#a:format=int# #b:default={a/2}#", {{"a", 2.5}}) == "3 2");
  CHECK(rendered("#a# #b:default={ceil(a)/2}#", {{"a", 2.5}}) == "2.5 2");
}

TEST_CASE("the text that formulas pass on is limited", "[script]") {
  std::string text = cat({"#long:default=", std::string(60000, 'x'), "#\n"});
  for (int i = 0; i < 2000; ++i) text += cat({"#p", i, ":default={long}_#\n"});
  CHECK_FAILS(rendered(text), ValueError, "limit of 64 MiB");
  CHECK_FAILS(rendered(repeated("$(", 1000)), InputError, "limit of 200 levels");
}

TEST_CASE("a caller's value is text", "[script]") {
  CHECK(rendered("#a# #b#", settings("a=None b=/x/y-1.2_é")) == "None /x/y-1.2_é");
  CHECK(rendered("#a:format=raw# #b#", {{"a", R"(#b# x\y)"}, {"b", raw("$B")}}) == R"(#b# x\y $B)");
  CHECK(rendered("#a:hidden#\n#b:default=$HOME/{a}#", settings("a=x")) == "$HOME/x");
  for (const char* text : {"#a#", "#a:hidden#\n#b:default=$HOME/{a}#",
                           "#a:hidden#\n#b:default={a if a else 'x'}#", "#a:format=shell# #b:default={a}#"}) {
    CHECK_FAILS(rendered(text, {{"a", "x; id"}}), ValueError, "metacharacter");
  }
  CHECK(rendered("f #a:format=shell# #b:format=shell#", {{"a", "it's"}, {"b", ""}}) == R"(f 'it'\''s' '')");
  CHECK(rendered("#a:hidden#\n#b:default=$HOME/{a}:hidden#\ncd #c:default={b}/x:format=shell#",
                 {{"a", "p q"}}) == "cd $HOME/'p q'/x");
  CHECK(rendered("#SBATCH -J #a:format=shell#", {{"a", R"(a\ b)"}}) == R"(#SBATCH -J "a\\ b")");
  CHECK_FAILS(rendered("#SBATCH -J #a:format=raw#", {{"a", "x\necho hi"}}), ValueError, "line break");
  CHECK_FAILS(rendered("true # #a:format=shell#", {{"a", "x\necho hi"}}), ValueError, "line break");
}

TEST_CASE("format=shell is refused where quotes would not protect", "[script]") {
  for (const char* text :
       {R"(echo "@")", "echo '@'", "echo \"a\n@\"", "cat <<E\n@\nE", "cat <<-'E' <<F\n\tE\n@\nF",
        "echo `echo @`", R"x(echo "$(echo "@")")x", "echo $((1 + @))", "((1 + @))", "echo ${x:-@}",
        R"(echo $'a\'@')", R"(#SBATCH -J "@")"}) {
    CAPTURE(text);
    CHECK_FAILS(rendered(replaced(text, "@", "#a:format=shell#"), {{"a", "$(id)"}}), ValueError,
                "cannot protect");
  }
  for (const char* text : {R"(echo "it's" \" @)", "# it's\necho @", "cat <<E\n\"\nE\necho @", "cat <<<x @",
                           "x=$(f \")\"); ((x <<= 1))\necho @", "echo a#b $# @"}) {
    CAPTURE(text);
    CHECK(rendered(replaced(text, "@", "#a:format=shell#"), {{"a", "$(id)"}}) ==
          replaced(text, "@", "'$(id)'"));
  }
}

TEST_CASE("a value cannot change how the lines around it are read", "[script]") {
  CHECK_FAILS(rendered("#a#", {{"a", "x y"}}), ValueError,
              "metacharacter \" \". Say format=shell in the placeholder");
  for (const char* text : {"#a:hidden#\n#b:default=\"$HOME/{a}\":format=shell#",
                           "#a:hidden#\n#b:default=x {'$'}{a}:format=shell#",
                           "x=$(cat <<E\n1) #a:format=shell#\nE\n)", "echo $(: # )\n#a:format=shell#)"}) {
    CHECK_FAILS(rendered(text, {{"a", "$(id)"}}), ValueError, "cannot protect");
  }
  CHECK_FAILS(rendered("cat <<EOF\n#a#\nx\nEOF", {{"a", "EOF"}}), ValueError,
              "t:2: the value would make this line EOF");
  CHECK(rendered("cat <<EOF\n#a# x\n#b#\nEOF", {{"a", "EOF"}}) == "cat <<EOF\nEOF x\nEOF");
  CHECK_FAILS(rendered("cat >#a# <<EOF\nx\nEOF"), ValueError, "opens a here-document");
  CHECK_FAILS(rendered("#SBATCH -J #a:format=shell#\n", {{"a", ""}}), ValueError, "the value of -J");
  CHECK(rendered("#SBATCH -N 1 #a#", {{"a", ""}}) == "#SBATCH -N 1 ");
  CHECK_FAILS(rendered("#PBS -l walltime=#a#", {{"a", "1:00:00,nodes=99"}}), ValueError, "another request");
  CHECK_FAILS(rendered("#a:hidden#\n#PBS -l #b:default=mem={a}#", {{"a", "1gb,nodes=99"}}), ValueError,
              "another request");
  CHECK_FAILS(rendered("#PBS -l select=1:ncpus=#a#", {{"a", "1:ngpus=9"}}), ValueError, "another request");
}

TEST_CASE("shell-quoted values survive a real bash", "[script][property]") {
  Random random(10);
  const Computer computer =
      parse_template("printf '<%s>' #a:format=shell# #b:default=$0-{a}:format=shell#\n");
  std::string script;
  std::string expected;
  for (int i = 0; i < 200; ++i) {
    const std::string text = random.awkward_text();
    script += computer.script({{"a", text}});
    expected += cat({"<", text, "><bash-", text, ">"});
  }
  CHECK(run({"bash"}, script).output == expected);
}

TEST_CASE("a command never lands where it would not run", "[script]") {
  const auto launched = [](const std::string& text) {
    return parse_template(text + "\n").script({}, {"./a"});
  };
  for (const char* text :
       {"# Here: #SUBMISSION_SUBSTITUTION#", "date # #SUBMISSION_SUBSTITUTION#",
        "#x:empty_treatment=ignore# #SUBMISSION_SUBSTITUTION#", "#x:default=\\# y# #SUBMISSION_SUBSTITUTION#",
        "echo '#SUBMISSION_SUBSTITUTION#'", "date\nexit 0", "exit\n#SUBMISSION_SUBSTITUTION#",
        "export A=#SUBMISSION_SUBSTITUTION#", "A=#SUBMISSION_SUBSTITUTION#", "date &&", "cat <<E\nx"}) {
    CAPTURE(text);
    CHECK_FAILS(launched(text), ValueError, "lost or misread");
  }
  CHECK(launched("# #SUBMISSION_SUBSTITUTION# marks it.\n#SUBMISSION_SUBSTITUTION#") ==
        "# #SUBMISSION_SUBSTITUTION# marks it.\n./a\n");
  CHECK(launched("cd x || exit 1\nexec 2>&1") == "cd x || exit 1\nexec 2>&1\n./a\n");
}

TEST_CASE("a value never makes a directive come too late", "[script]") {
  const Computer computer = parse_template("#SBATCH -N 1\n#first#\n#second#\n#SBATCH -t 5\ndate\n");
  CHECK_FAILS(computer.script({{"first", "hostname"}}), ValueError, "ignore the directives below");
  CHECK_HAS(computer.script({{"second", raw("#SBATCH -q low")}}), "-N 1\n#SBATCH -q low\n#SBATCH -t 5");
  CHECK_FAILS(rendered("#SBATCH -N 1\n#a#\n#b#", {{"a", "date"}, {"b", raw("#SBATCH -q low")}}), ValueError,
              "after a command");
  CHECK_FAILS(parse_template("#SUBMISSION_SUBSTITUTION#\n#SBATCH -N 1").script({}, {"./a"}), ValueError,
              "directives below");
}

TEST_CASE("seconds and bytes are refused where the scheduler would read minutes or mebibytes", "[script]") {
  const auto directive = [](const std::string& line) {
    return rendered("#t:default=1h:hidden#\n#m:default=2G:hidden#\n" + line);
  };
  CHECK_FAILS(directive("#SBATCH --time=#x:default={t*2}#"), ValueError,
              "reads the bare number 7200 as minutes");
  CHECK_FAILS(directive("#SBATCH -t #x:default={t*2}#"), ValueError, "as minutes");
  CHECK_FAILS(directive("#SBATCH --mem-per-cpu=#x:default={m*2}#"), ValueError, "as mebibytes");
  CHECK(directive("#SBATCH --time=#x:default={t*2}:format=time#") == "#SBATCH --time=02:00:00");
  CHECK(directive("#SBATCH --time=#x:default={t/60}#") == "#SBATCH --time=60");
  CHECK(directive("#PBS -l walltime=#x:default={t*2}#") == "#PBS -l walltime=7200");
  const Computer by_hand =
      with_resources({{.name = "mem", .flag = "mem", .default_value = DynamicValue::parse("{2G * 2}")}});
  CHECK_FAILS(by_hand.script(), ValueError, "mem: the formula gives a size");
}

TEST_CASE("a command and extra lines go where the template says", "[script]") {
  const auto launched = [](std::string_view text) { return parse_template(text).script({}, {"./a", "b c"}); };
  CHECK(launched("#$ -pe mpi #mpi:default=4#") == "#$ -pe mpi 4\nmpirun ./a 'b c'\n");
  CHECK_HAS(launched("#PBS -q x\nexec #SUBMISSION_SUBSTITUTION#"), "\nexec env OMPI_MCA_");
  CHECK_HAS(launched("#PBS -q x"), "default_hostfile=\"$PBS_NODEFILE\" \\\nmpirun ./a 'b c'\n");
  CHECK(launched("#SBATCH -c #omp:default=2#\ncd x && #SUBMISSION_SUBSTITUTION#\ndate\n") ==
        "#SBATCH -c 2\ncd x && srun ${SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK} ./a 'b "
        "c'\ndate\n");
  CHECK(launched("aprun -B #SUBMISSION_SUBSTITUTION#\n") == "aprun -B ./a 'b c'\n");
  CHECK_FAILS(launched("aprun #x# #SUBMISSION_SUBSTITUTION#"), ValueError, "lost");
  CHECK_FAILS(launched("aprun #SUBMISSION_SUBSTITUTION# #x#"), ValueError, "lost");
  CHECK(launched("#$ -q x\nA=1 #SUBMISSION_SUBSTITUTION#") == "#$ -q x\nA=1 mpirun ./a 'b c'");
  CHECK(launched("#$ -q x\n#l:empty_treatment=local# #SUBMISSION_SUBSTITUTION#") ==
        "#$ -q x\n mpirun ./a 'b c'");
  CHECK(Computer({.extra = "a; b", .script_template = "#extra#\n"}).script() == "a; b\n");
  CHECK_FAILS(Computer({.extra = "a", .script_template = "#x#"}).script(), ValueError,
              "no #extra# placeholder");
}

}  // namespace
}  // namespace test
