// Keeps the programs of a live run going, as Compose would.
#pragma once

#include <string>
#include <vector>

namespace skewlab {

struct Service {
  std::string program;  // beside this one
  std::vector<std::string> arguments;
  std::vector<std::string> first_arguments;  // added at the first start only
  std::vector<int> descriptors;              // that it inherits
};

// Starts them all, and starts one again if it is killed or crashes. The first is the leader: it
// gets SIGTERM when this process gets that or SIGINT, and when it exits the others are ended.
// Returns the leader's exit status, once no child is left.
int supervise(const std::vector<Service>& services);

}  // namespace skewlab
