#include "cupy_peer.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "cupy_script.hpp"

namespace perf {
namespace {

/// Starts the script with `channel` as its input and output. Returns its process, or -1.
pid_t start_script(int channel) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
  std::string python = "python3";
  const char* const moved = std::getenv("WHERRY_CUPY_PEER");  // for a program built elsewhere
  std::string script = moved != nullptr ? moved : cupy_script;
  char* const arguments[] = {python.data(), script.data(), nullptr};
  pid_t process = -1;
  const int error = posix_spawnp(&process, python.c_str(), &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? process : -1;
}

}  // namespace

Cupy::Cupy(const Workload<double>& work, const ByRows<double>& rows) {
  // Unlike a pipe, a socket can be written without a signal once the script has died.
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return;
  channel_ = ends[0];
  script_ = start_script(ends[1]);
  close(ends[1]);
  char ready = 0;
  is_found_ = receive(&ready, 1);
  // A failure here shows in the first solve.
  send(std::array<std::int64_t, 2>{work.n, work.entries()});
  send(rows.starts);
  send(rows.columns);
  send(rows.values);
  send(work.b);
}

Cupy::~Cupy() {
  if (channel_ >= 0) close(channel_);  // the script ends with its input
  if (script_ >= 0) waitpid(script_, nullptr, 0);
}

double Cupy::solve(int method, double residual, std::vector<double>& x) const {
  double seconds = 0;
  const bool has_answer = send(std::array<double, 2>{1.0 * method, residual}) &&
                          receive(&seconds, sizeof seconds) &&
                          receive(x.data(), x.size() * sizeof(double));
  if (!has_answer) std::fill(x.begin(), x.end(), std::nan(""));
  return seconds;
}

template <class List>
bool Cupy::send(const List& list) const {
  const std::size_t bytes = list.size() * sizeof list[0];
  return ::send(channel_, list.data(), bytes, MSG_NOSIGNAL) == static_cast<ssize_t>(bytes);
}

bool Cupy::receive(void* data, std::size_t bytes) const {
  return recv(channel_, data, bytes, MSG_WAITALL) == static_cast<ssize_t>(bytes);
}

}  // namespace perf
