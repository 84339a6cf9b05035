import type { Requests } from "./requests.ts";

/** Sends a request from a page to the event page, and resolves with the handler's result. */
export function sendRequest<Name extends keyof Requests>(
  name: Name,
  ...[params]: Parameters<Requests[Name]>
): Promise<ReturnType<Requests[Name]>> {
  return messenger.runtime.sendMessage({ name, params });
}
