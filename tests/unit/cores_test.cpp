#include "core/cores.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <thread>

namespace tessera {
namespace {

cpu_set_t mask_of_a_thread_kept_to(Cores cores) {
  cpu_set_t mask{};
  std::jthread([&] {
    keep_to(cores);
    sched_getaffinity(0, sizeof mask, &mask);
  }).join();
  return mask;
}

}  // namespace

TEST(Cores, TheTwoHalvesMakeTheWhole) {
  if (usable_cores() < 2) GTEST_SKIP() << "needs two cores";
  const cpu_set_t all = mask_of_a_thread_kept_to(Cores::all);
  const cpu_set_t first = mask_of_a_thread_kept_to(Cores::first_half);
  const cpu_set_t second = mask_of_a_thread_kept_to(Cores::second_half);
  cpu_set_t either{};
  CPU_OR(&either, &first, &second);
  EXPECT_TRUE(CPU_EQUAL(&either, &all));
  EXPECT_EQ(CPU_COUNT(&second), CPU_COUNT(&all) / 2);
  EXPECT_EQ(CPU_COUNT(&first) + CPU_COUNT(&second), CPU_COUNT(&all));
}

}  // namespace tessera
