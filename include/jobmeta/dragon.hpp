#pragma once

// Which IDs are mine: the Dragon runtime's PUIDs, CUIDs and MUIDs. Needs only jobmeta::core.
#include "jobmeta/dragon/audit.hpp"
#include "jobmeta/dragon/boot_id.hpp"
#include "jobmeta/dragon/constants.hpp"
#include "jobmeta/dragon/cuid.hpp"
#include "jobmeta/dragon/describe.hpp"
#include "jobmeta/dragon/enums.hpp"
#include "jobmeta/dragon/muid.hpp"
#include "jobmeta/dragon/node.hpp"
#include "jobmeta/dragon/puid.hpp"
#include "jobmeta/dragon/runtime.hpp"
