#pragma once

#include <thread>
#include <vector>

/// Calls `work(0)` to `work(count - 1)`, each on a new thread but for the first `on_caller`.
template <class Work>
void on_threads(int count, const Work& work, int on_caller = 0) {
  std::vector<std::thread> threads;
  for (int id = on_caller; id < count; ++id) threads.emplace_back(work, id);
  for (int id = 0; id < on_caller; ++id) work(id);
  for (std::thread& thread : threads) thread.join();
}
