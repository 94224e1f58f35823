// The two ways in which a command fails. The message is for the user, and names the cause.
#pragma once

#include <stdexcept>

namespace skewlab {

// The user's input is wrong. Exit status 2.
class InputError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The input is fine, but there is no result: no solution, no run to talk to, a full disk.
// Exit status 1.
class Failure : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace skewlab
