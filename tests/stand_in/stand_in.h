// The stand-in device: a CUDA runtime and driver that run a program's PTX on the CPU. It is no GPU.
// Wherever CUDA leaves room, it does what is least convenient, and it ends the process with status
// 70 if a kernel breaks a rule or hangs.
//
// STAND_IN_SEED picks the schedule, and the same seed replays it. STAND_IN holds any of these
// words:
//   trace             at a trap, says on stderr how the failed threads ended
//   stuck_printer     the first printf never finishes
//   sm_70, sm_90      what the driver says that the device is, in place of sm_89
//   no_device, broken_driver, old_driver, driver_without_log
// By default it answers as an H100 does. No vendor text promises those answers, so these words give
// the other possible ones:
//   trap_715          a trap gives 715, not 719
//   blind_probe       cuStreamIsCapturing never returns a sticky error
//   silent_dead_sync  a sync on a context that was already dead brings no output
//   unflushed_stdout  the output of a kernel that has trapped stays in stdout's buffer
//   lost_records      host memory keeps nothing of what a trapping kernel wrote
//
// STAND_IN_HANG names API functions that hang, as in STAND_IN_HANG=cudaGraphLaunch,cudaMemcpy.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Makes one later call of this API function fail, after `passes` that do not; for -1, every call.
// For "", every function fails until the code is 0 again, as in a stream callback.
void stand_in_fail(const char *api, int code, int passes);
// Makes each later call of this function slow.
void stand_in_delay(const char *api, int milliseconds);
// Kills the current device's context, as a kernel's fault would.
void stand_in_kill(int code);
// Adds an entry to the driver's error log.
void stand_in_log(const char *message);
// Makes the runtime answer as it does while the process exits.
void stand_in_unload(void);
// How often a runtime or driver function has been called; for "", all of them; for "failed
// calls", those of the runtime that failed.
int stand_in_calls(const char *api);
// How many atomics and volatile loads of kernels have gone to host memory.
int emulator_count_host_accesses(void);

#ifdef __cplusplus
}
#endif
