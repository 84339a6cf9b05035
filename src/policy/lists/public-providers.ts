import providers from "email-providers/all.json";
import { getHostInfo } from "../../mail/domains.ts";

/** Whether `entry` matches many unrelated senders: a mail provider such as gmail.com, or all of co.uk. */
export function isPublicProvider(entry: string): boolean {
  if (entry.includes("@")) return false;
  return entry.startsWith(".") || getHostInfo(entry).suffix === entry || providers.includes(entry);
}
