import ipaddr from "ipaddr.js";
import type { Settings } from "../settings.ts";
import { formatNetworkEntry } from "./entry.ts";

export type ListName = "allow" | "block";
type Lists = Pick<Settings, ListName>;

export interface ListMatch {
  list: ListName;
  entry: string;
}

interface ListIndex {
  entries: Set<string>;
  /** The prefix lengths of its ranges. */
  prefixLengths: number[];
}

/** An entry that would match the sender. A higher `rank` is more specific. */
type Candidate = [entry: string, rank: number];

const RANK = { address: 4000, ip: 3000, domain: 2000, range: 1000, topLevel: 0 };

const indexCache = new WeakMap<readonly string[], ListIndex>();

/** Returns the most specific entry that matches `sender`. Allow wins a tie. The time is independent of the list sizes. */
export function matchLists(lists: Lists, sender: { address: string; ip?: string }): ListMatch | undefined {
  let best: (ListMatch & { rank: number }) | undefined;
  for (const list of ["allow", "block"] as const) {
    if (lists[list].length === 0) continue;
    const { entries, prefixLengths } = getListIndex(lists[list]);
    for (const [entry, rank] of [
      ...listAddressCandidates(sender.address),
      ...listIpCandidates(sender.ip, prefixLengths),
    ]) {
      if (entries.has(entry) && rank > (best?.rank ?? -1)) best = { list, entry, rank };
    }
  }
  return best && { list: best.list, entry: best.entry };
}

/** Adds `entries` to `list`, and removes them from the other list. */
export function addListEntries(lists: Lists, list: ListName, entries: readonly string[]): Lists {
  const added = new Set(entries);
  const omitAdded = (old: string[]) => old.filter((entry) => !added.has(entry));
  const changed = { allow: omitAdded(lists.allow), block: omitAdded(lists.block) };
  return { ...changed, [list]: [...changed[list], ...added] };
}

function getListIndex(list: readonly string[]): ListIndex {
  let index = indexCache.get(list);
  if (!index) {
    const prefixLengths = new Set(list.join("\n").match(/(?<=\/)\d+$/gm));
    index = { entries: new Set(list), prefixLengths: [...prefixLengths].map(Number) };
    indexCache.set(list, index);
  }
  return index;
}

function listAddressCandidates(address: string): Candidate[] {
  const atIndex = address.lastIndexOf("@");
  if (atIndex < 0) return [];
  const labels = address
    .slice(atIndex + 1)
    .replace(/\.$/, "")
    .split(".");
  const host = labels.join(".");
  return [
    [`${address.slice(0, atIndex)}@${host}`, RANK.address + 1],
    [`${address.slice(0, atIndex).replace(/\+.*/, "")}@${host}`, RANK.address],
    ...labels.slice(0, -1).map((_, index): Candidate => [labels.slice(index).join("."), RANK.domain + 200 - index]),
    [`.${labels.at(-1)}`, RANK.topLevel],
  ];
}

function listIpCandidates(ip: string | undefined, prefixLengths: readonly number[]): Candidate[] {
  if (!ip) return [];
  const bytes = prefixLengths.length > 0 && ipaddr.isValid(ip) ? ipaddr.parse(ip).toByteArray() : [];
  return [
    [ip, RANK.ip],
    ...prefixLengths
      .filter((bits) => bits < bytes.length * 8)
      .map((bits): Candidate => [formatNetworkEntry(bytes, bits), RANK.range + bits]),
  ];
}
