# Turns the cpp blocks of Markdown files into test cases. A line `expression;  // => text` checks that the
# expression prints as that text; a block with a main() is called; a block that needs MPI is only compiled.
/^```cpp$/ {
  start = FNR
  body = ""
  inside = 1
  next
}
inside && /^```$/ {
  inside = 0
  name = FILENAME
  sub(/.*\//, "", name)
  place = "#line " (start + 1) " \"" FILENAME "\"\n"
  head = "TEST_CASE(\"" name ":" start "\") {\n"
  if (body ~ /MPI_COMM_WORLD/) cases = cases "#ifdef MPI_VERSION\n[[maybe_unused]] static void block" ++blocks "() {\n" place body "}\n#endif\n"
  else if (body ~ /open_exchange\(/) cases = cases "#ifdef JOBMETA_TEST_PMIX\n" head place body "}\n#endif\n"
  else if (body ~ /void main\(/) cases = cases "namespace block" ++blocks " {\n" place body "}\n" head "CHECK_NOTHROW(block" blocks "::main());\n}\n"
  else cases = cases head place body "}\n"
  next
}
inside {
  line = $0
  if (line ~ /^#include/) {
    includes = includes (line ~ /(mpi|pmix|simdjson)\.hpp/ ? "" : line "\n")
    line = ""
  } else if (match(line, /; +\/\/ => /)) {
    line = "CHECK(printed(" substr(line, 1, RSTART - 1) ") == R\"doc(" substr(line, RSTART + RLENGTH) ")doc\");"
  }
  sub(/int main\(/, "void main(", line)
  body = body line "\n"
}
END { printf "#include \"docs/prelude.hpp\"\n%s%s", includes, cases }
