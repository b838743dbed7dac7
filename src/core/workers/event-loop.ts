const WINDOW_MILLISECONDS = 500;
const BUSY_SHARE = 0.7;

let windowStart = performance.eventLoopUtilization();
let wasBusy = false;

/** Whether this thread needs a core to itself, going by the last window of time that has ended. */
export function isEventLoopBusy(): boolean {
  const { idle, active, utilization } = performance.eventLoopUtilization(windowStart);
  if (idle + active < WINDOW_MILLISECONDS) return wasBusy;
  windowStart = performance.eventLoopUtilization();
  wasBusy = utilization > BUSY_SHARE;
  return wasBusy;
}
