#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace tessera {

/// Makes SIGINT, SIGTERM and SIGHUP run the registered clean-ups and then end the process, whatever its threads are
/// doing, and turns SIGPIPE and SIGXFSZ into write errors. Call it before any other thread starts.
void handle_interrupts();

/// Registers what to undo, such as a half-written file or a child process, if the process is cut short.
void on_interrupt(const void* owner, std::function<void()> clean_up);
void forget_on_interrupt(const void* owner);

/// While this lock is held, an interrupt waits.
[[nodiscard]] std::unique_lock<std::recursive_mutex> hold_interrupts();

/// Runs the clean-ups and ends the process without waiting for its other threads.
[[noreturn]] void exit_now(int status);

/// Cleans up in the same way, then starts this program afresh with one more `variable`, given as NAME=VALUE.
[[noreturn]] void restart_now(const std::vector<std::string>& arguments, const std::string& variable);

}  // namespace tessera
