#pragma once

// Who is in my job, and which one am I. Needs only jobmeta::core; discover.hpp adds what needs a front end.
#include "jobmeta/group/discovery/discover_core.hpp"
#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/exports.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/hostfile.hpp"
#include "jobmeta/group/hosts/hostlist.hpp"
#include "jobmeta/group/report.hpp"
#include "jobmeta/group/valohai/io.hpp"
