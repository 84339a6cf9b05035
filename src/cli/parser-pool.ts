import { availableParallelism } from "node:os";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import { connectRpc } from "../lib/worker-rpc.ts";
import type { ParseResult } from "../mail/extract.ts";
import { parseInputs, type RawInput } from "./parse-input.ts";
import type { ParserThreadFunctions } from "./parser-worker.ts";
import { createThreadEndpoint } from "./thread-endpoint.ts";

const BATCH_SIZE = 32;
const BATCH_BYTES = 200_000;
/** The read-ahead. An input that does not fill it gets no threads, as each would repeat the JIT warm-up. */
const MAX_QUEUE_LENGTH = 48;
const MAX_QUEUE_BYTES = 50_000_000;
/** Covers the time in which the main thread is busy and sends none. */
const BATCHES_PER_THREAD = 4;
/** The main thread cannot score the output of more. */
const MAX_THREAD_COUNT = 3;

interface Batch<Input> {
  inputs: Input[];
  byteCount: number;
  results?: Promise<ParseResult[]>;
  isSettled?: boolean;
}

interface Thread {
  worker: Worker;
  rpc: BirpcReturn<ParserThreadFunctions, object>;
  batchCount: number;
}

/** Parses `inputs` in order. Large inputs go to worker threads, and the main thread helps when it would have to wait. */
export class ParserPool<Input extends RawInput> {
  private readonly queue: Batch<Input>[] = [];
  private threads?: Thread[];
  private isExhausted = false;

  /** `threadCount` is 0 for callers that run from source: the worker's script exists only in the built bundle. */
  constructor(
    private readonly inputs: AsyncIterator<Input>,
    private readonly threadCount = Math.min(MAX_THREAD_COUNT, availableParallelism() - 1),
  ) {}

  /** Fills the queue. Call it before other slow work, so that the threads start meanwhile. */
  async readAhead(): Promise<void> {
    const { queue } = this;
    const hasRoom = () =>
      queue.length < MAX_QUEUE_LENGTH && queue.reduce((total, { byteCount }) => total + byteCount, 0) < MAX_QUEUE_BYTES;
    while (!this.isExhausted && hasRoom()) queue.push(await this.readBatch());
    if (!this.isExhausted) this.threads ??= Array.from({ length: this.threadCount }, () => this.startThread());
    this.dispatchBatches();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<[Input, ParseResult]> {
    for (await this.readAhead(); this.queue[0]; await this.readAhead()) {
      const [first] = this.queue;
      await yieldToEventLoop();
      while (!first.isSettled) {
        const unassigned = this.queue.find(({ results }) => !results);
        await (unassigned ? this.assignBatch(unassigned, parseInputs) : first.results);
        await yieldToEventLoop();
      }
      this.queue.shift();
      for (const [index, result] of ((await first.results) ?? []).entries())
        yield [first.inputs[index] as Input, result];
    }
  }

  async close(): Promise<void> {
    await Promise.all((this.threads?.splice(0) ?? []).map(({ worker }) => worker.terminate()));
  }

  private async readBatch(): Promise<Batch<Input>> {
    const batch: Batch<Input> = { inputs: [], byteCount: 0 };
    while (batch.inputs.length < BATCH_SIZE && batch.byteCount < BATCH_BYTES) {
      const { done, value } = await this.inputs.next();
      this.isExhausted = done === true;
      if (done) break;
      batch.inputs.push(value);
      batch.byteCount += value.bytes.length;
    }
    return batch;
  }

  private startThread(): Thread {
    const worker = new Worker(new URL("parser-worker.js", import.meta.url));
    const rpc = connectRpc<ParserThreadFunctions, object>(createThreadEndpoint(worker), {});
    worker.on("error", (error) => rpc.$close(error));
    return { worker, rpc, batchCount: 0 };
  }

  private dispatchBatches(): void {
    for (const batch of this.queue) {
      if (batch.results) continue;
      const [thread] = this.threads?.toSorted((a, b) => a.batchCount - b.batchCount) ?? [];
      if (!thread || thread.batchCount >= BATCHES_PER_THREAD) return;
      thread.batchCount++;
      void this.assignBatch(batch, thread.rpc.parseInputs).then(() => {
        thread.batchCount--;
        this.dispatchBatches();
      });
    }
  }

  /** Never rejects. An error is thrown when its batch is the first in the queue. */
  private async assignBatch(batch: Batch<Input>, parse: typeof parseInputs): Promise<void> {
    batch.results = parse(batch.inputs);
    await batch.results.catch(() => {});
    batch.isSettled = true;
  }
}
