#pragma once

#include <sstream>
#include <string>

#include <jobmeta/jobmeta.hpp>
#ifdef JOBMETA_TEST_MPI
#include <jobmeta/mpi.hpp>
#endif
#ifdef JOBMETA_TEST_PMIX
#include <jobmeta/pmix.hpp>
#endif

#include "support/test.hpp"

template <class T>
std::string printed(const T& value) {
  std::ostringstream out;
  out << std::boolalpha << value;
  return out.str();
}
