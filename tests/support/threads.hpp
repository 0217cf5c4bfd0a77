#pragma once

#include <future>
#include <thread>
#include <vector>

/// Calls `work(0)` to `work(count - 1)`, each on a new thread but for the first `on_caller`. What
/// one throws is thrown here, so that it fails its test and does not end the program.
template <class Work>
void on_threads(int count, const Work& work, int on_caller = 0) {
  std::vector<std::future<void>> threads;
  for (int id = on_caller; id < count; ++id)
    threads.push_back(std::async(std::launch::async, [work, id] { work(id); }));
  for (int id = 0; id < on_caller; ++id) work(id);
  for (std::future<void>& thread : threads) thread.get();
}
