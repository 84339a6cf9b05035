import { getRegistrableDomain } from "../../mail/domains.ts";
import type { PretrainedEvidence } from "../ensemble-weights.ts";
import type { JunkLabel } from "../types.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";
import { isFailedCheck } from "./auth-server-trust.ts";
import { SenderSet } from "./sender-set.ts";

/** What the examples say about a sender's address and domain. */
export class SenderReputation {
  private readonly hamAddresses: SenderSet;
  /** The addresses with at least two ham examples, since a single label may be a mistake. */
  private readonly knownAddresses: SenderSet;
  private readonly spamDomains: SenderSet;

  constructor(memory: WasmMemory) {
    this.hamAddresses = new SenderSet(memory);
    this.knownAddresses = new SenderSet(memory);
    this.spamDomains = new SenderSet(memory);
  }

  learn(address: string, label: JunkLabel): void {
    if (label === "spam") this.spamDomains.add(getRegistrableDomain(address));
    else (this.hamAddresses.has(address) ? this.knownAddresses : this.hamAddresses).add(address);
  }

  assessSender(
    address: string,
    signals: readonly string[],
  ): Pick<PretrainedEvidence, "isUnknownSender" | "senderTrust"> {
    if (!address) return { isUnknownSender: false, senderTrust: "none" };
    const isUnknownSender = !this.knownAddresses.has(address);
    if (signals.some(isFailedCheck)) return { isUnknownSender, senderTrust: "none" };
    if (!isUnknownSender) return { isUnknownSender, senderTrust: "known" };
    const isConsistent = signals.includes("signed-brand") && !this.spamDomains.has(getRegistrableDomain(address));
    return { isUnknownSender, senderTrust: isConsistent ? "consistent" : "none" };
  }
}
