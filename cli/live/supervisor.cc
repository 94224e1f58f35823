#include "cli/live/supervisor.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "common/text/errors.h"

namespace skewlab {
namespace {

using Steady = std::chrono::steady_clock;

std::filesystem::path path_of(const Service& service) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / service.program;
}

pid_t spawn(const Service& service, bool first) {
  std::vector<std::string> words{path_of(service)};
  words.insert(words.end(), service.arguments.begin(), service.arguments.end());
  if (first) {
    words.insert(words.end(), service.first_arguments.begin(), service.first_arguments.end());
  }
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) {
    return child;
  }
  // In a group of its own, Ctrl-C does not reach it, so the run stops in order. It still ends if
  // this process is killed.
  setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  for (const int descriptor : service.descriptors) {
    fcntl(descriptor, F_SETFD, 0);
  }
  if (getppid() == parent) {
    execv(argv[0], argv.data());
  }
  _exit(127);
}

class Supervisor {
 public:
  explicit Supervisor(const std::vector<Service>& services)
      : services_(services), children_(services.size()) {
    sigemptyset(&signals_);
    for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) {
      sigaddset(&signals_, signal);
      std::signal(signal, SIG_DFL);
    }
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  int run() {
    for (std::size_t i = 0; i < services_.size(); ++i) {
      start(i, true);
    }
    while (std::ranges::any_of(children_, [](const Child& child) { return child.pid > 0; })) {
      const timespec pause{0, 100'000'000};
      const int signal = sigtimedwait(&signals_, nullptr, &pause);
      if (signal == SIGINT || signal == SIGTERM) {
        stop();
      }
      int status = 0;
      for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (const auto child = std::ranges::find(children_, pid, &Child::pid);
            child != children_.end()) {
          note_exit(child - children_.begin(), status);
        }
      }
      if (Steady::now() > kill_at_) {
        signal_all(SIGKILL);
      }
    }
    return status_;
  }

 private:
  struct Child {
    pid_t pid = 0;
    Steady::time_point started;
    int quick_failures = 0;
  };

  void start(std::size_t i, bool first) {
    children_[i].pid = spawn(services_[i], first);
    children_[i].started = Steady::now();
    if (children_[i].pid < 0) {
      throw Failure(fmt::format("cannot start {}: {}", services_[i].program, std::strerror(errno)));
    }
  }

  void signal_all(int signal) {
    for (const Child& child : children_) {
      if (child.pid > 0) {
        kill(child.pid, signal);
      }
    }
  }

  void stop() {
    if (!std::exchange(stopping_, true)) {
      kill(children_[0].pid, SIGTERM);
      kill_at_ = Steady::now() + std::chrono::seconds(60);
    }
  }

  void note_exit(std::size_t i, int status) {
    Child& child = children_[i];
    child.pid = 0;
    const bool signalled = WIFSIGNALED(status);
    if (!stopping_ && (signalled || (i > 0 && WEXITSTATUS(status) != 0))) {
      // Whoever kills a node again and again means it. One that fails by itself will not recover.
      const bool killed = signalled && WTERMSIG(status) == SIGKILL;
      const bool quick = Steady::now() < child.started + std::chrono::seconds(5);
      child.quick_failures = quick && !killed ? child.quick_failures + 1 : 0;
      const bool again = child.quick_failures < 5;
      spdlog::warn("{:10} {:<10} {} {}: {}", "", "run", services_[i].program,
                   signalled ? fmt::format("died ({})", strsignal(WTERMSIG(status))) : "failed",
                   again ? "restarting it" : "giving up");
      if (again) {
        start(i, false);
        return;
      }
      status_ = 1;
      if (i > 0) {
        stop();
      }
    }
    if (i == 0) {
      status_ = std::max(status_, signalled ? 1 : WEXITSTATUS(status));
      stopping_ = true;
      signal_all(SIGTERM);
      kill_at_ = Steady::now() + std::chrono::seconds(4);
    }
  }

  const std::vector<Service>& services_;
  std::vector<Child> children_;
  sigset_t signals_{};
  bool stopping_ = false;
  Steady::time_point kill_at_ = Steady::time_point::max();
  int status_ = 0;
};

}  // namespace

int supervise(const std::vector<Service>& services) {
  for (const Service& service : services) {
    if (access(path_of(service).c_str(), X_OK) != 0) {
      throw Failure(
          fmt::format("cannot start {}: {}", path_of(service).string(), std::strerror(errno)));
    }
  }
  return Supervisor(services).run();
}

}  // namespace skewlab
