// Loads a group, shows its members with their Dragon IDs, and writes a job script sized for it.
#include <exception>
#include <iostream>

#include <jobmeta/jobmeta.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: demo distributed.json\n";
    return 2;
  }
  const jobmeta::Group group = jobmeta::load_group(argv[1]);
  std::cout << group.name() << ": this is rank " << group.rank() << " of " << group.size()
            << "; the master is at " << group.master_endpoint().text()
            << "\n\nThe members, with the IDs that the Dragon runtime gives their nodes:\n";

  for (const jobmeta::Member& member : group.members()) {
    const auto ids = jobmeta::dragon::node_ids(member.node_index.value());
    std::cout << "rank " << member.rank.value() << "  " << member.address() << "  transport PUID "
              << ids.transport_puid.value << "  local services CUID " << ids.localservices_cuid.value
              << "  default MUID " << ids.default_pool_muid.value << '\n';
  }

  jobmeta::Computer slurm({.scheduler = "slurm"});
  slurm["nodes"] = group.hosts().size();
  slurm["mpi_per_node"] = 4;
  slurm["omp"] = 8;
  slurm["memory_per_node"] = slurm["mpi_per_node"] * "2.5G";
  slurm["time"] = "1h30m";
  slurm["jobname"] = group.name();
  std::cout << "\nA Slurm script for a job of that size:\n"
            << slurm.script({}, {"./train", "--data", "my data"});
} catch (const std::exception& error) {
  std::cerr << "demo: " << error.what() << '\n';
  return 1;
}
