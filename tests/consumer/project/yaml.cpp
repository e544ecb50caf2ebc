#include <iostream>

#include <jobmeta/group/valohai/io.hpp>
#include <jobmeta/yaml.hpp>

int main() { std::cout << jobmeta::load_group<jobmeta::Yaml>("distributed.yaml").master().address() << '\n'; }
