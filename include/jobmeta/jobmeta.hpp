#pragma once

// Everything but mpi.hpp and simdjson.hpp. Needs jobmeta::jobmeta.
#include "jobmeta/convert.hpp"
#include "jobmeta/discover.hpp"
#include "jobmeta/dragon.hpp"
#include "jobmeta/group.hpp"
#include "jobmeta/import.hpp"
#include "jobmeta/jobs.hpp"
#include "jobmeta/json.hpp"
#include "jobmeta/load.hpp"
#include "jobmeta/script.hpp"
#include "jobmeta/yaml.hpp"
