#include <exception>
#include <iostream>

#include <jobmeta/pmix.hpp>

int main() try {
  jobmeta::Exchange exchange = jobmeta::open_exchange({.environment = jobmeta::Environment()});
  std::cout << "rank " << exchange.group().rank() << " has " << exchange.broadcast("the id") << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
