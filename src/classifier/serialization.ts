// A snapshot is a checksum (u32), the length of a JSON header (u32), the header, and the model's persistent memory.
import { sum } from "../lib/collections.ts";
import { MAX_TEXT_BYTES, type WasmMemory } from "./wasm/wasm-memory.ts";

/** Increment when the meaning of the persistent memory changes. An older snapshot is rejected, and rebuilt from the examples. */
const MODEL_FORMAT = 3;
const HEADER_OFFSET = 8;

export function encodeSnapshot(memory: WasmMemory, state: unknown): Uint8Array {
  const text = JSON.stringify({ format: MODEL_FORMAT, state });
  const header = new TextEncoder().encode(text);
  const snapshot = new Uint8Array(HEADER_OFFSET + header.length + getPersistentSize(memory));
  const view = new DataView(snapshot.buffer);
  view.setInt32(0, computeChecksum(memory, header));
  view.setUint32(4, header.length);
  snapshot.set(header, HEADER_OFFSET);
  let offset = HEADER_OFFSET + header.length;
  for (const { offset: start, length } of memory.persistentRegions) {
    snapshot.set(memory.getBytes(start, length), offset);
    offset += length;
  }
  return snapshot;
}

/** `createModel` returns an empty model for `state`. Throws if the snapshot is corrupt or of another format. */
export function decodeSnapshot<State, Model>(
  snapshot: Uint8Array,
  createModel: (state: State) => [Model, WasmMemory],
): Model {
  const view = new DataView(snapshot.buffer, snapshot.byteOffset, snapshot.byteLength);
  const header = snapshot.subarray(HEADER_OFFSET, HEADER_OFFSET + view.getUint32(4));
  const { format, state } = JSON.parse(new TextDecoder().decode(header));
  if (format !== MODEL_FORMAT) throw new Error(`Snapshot format is ${format}, expected ${MODEL_FORMAT}`);
  const [model, memory] = createModel(state);
  let offset = HEADER_OFFSET + header.length;
  for (const { offset: start, length } of memory.persistentRegions) {
    memory.getBytes(start, length).set(snapshot.subarray(offset, offset + length));
    offset += length;
  }
  if (offset !== snapshot.length || view.getInt32(0) !== computeChecksum(memory, header)) {
    throw new Error("Snapshot is corrupt: length or checksum mismatch");
  }
  return model;
}

function getPersistentSize(memory: WasmMemory): number {
  return sum(memory.persistentRegions.map(({ length }) => length));
}

function computeChecksum(memory: WasmMemory, header: Uint8Array): number {
  const { kernel, persistentRegions } = memory;
  let checksum = persistentRegions.reduce(
    (previous, { offset: start, length }) => kernel.computeChecksum(start, length, previous),
    0,
  );
  const [start] = memory.writeText("");
  for (let offset = 0; offset < header.length; offset += MAX_TEXT_BYTES) {
    memory
      .getBytes(start, MAX_TEXT_BYTES)
      .fill(0)
      .set(header.subarray(offset, offset + MAX_TEXT_BYTES));
    checksum = kernel.computeChecksum(start, MAX_TEXT_BYTES, checksum);
  }
  return checksum;
}
