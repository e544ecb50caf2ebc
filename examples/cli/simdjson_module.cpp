// A module of the command, which load_file.cpp loads for a large file.
#include <exception>

#include <jobmeta/group/valohai/io.hpp>
#include <jobmeta/simdjson.hpp>

#include "load_file.hpp"

extern "C" bool jobmeta_load_with_simdjson(const char* path, jobmeta::Group& group) noexcept {
  try {
    group = jobmeta::load_group<jobmeta::Simdjson>(path);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}
