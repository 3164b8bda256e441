/**
 * Gives a trigger for a job that reads the latest state. Triggers during a run lead to one more run,
 * so the work never queues up and the last state is always served.
 */
export function coalesce(job: () => Promise<void>, onError: (error: unknown) => void): () => void {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await job().catch(onError);
    }
    running = false;
  };
}
