import { MAX_PDF_STREAM_BYTES } from "../limits.ts";

function checkByteCount(byteCount: number): void {
  if (byteCount > MAX_PDF_STREAM_BYTES) throw new RangeError(`${byteCount} bytes exceed MAX_PDF_STREAM_BYTES`);
}

/**
 * Bounds the size of a decompressed stream. PDF.js has no such option, and a small file can inflate to gigabytes before
 * the timeout. This replaces two globals, so call it only in the PDF worker.
 */
export function limitStreamSize(): void {
  globalThis.Uint8Array = new Proxy(Uint8Array, {
    construct(target, args) {
      if (typeof args[0] === "number") checkByteCount(args[0]);
      return Reflect.construct(target, args);
    },
  });
  globalThis.DecompressionStream = new Proxy(DecompressionStream, {
    construct(target, [format]) {
      const { readable, writable } = new target(format);
      let byteCount = 0;
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
          byteCount += chunk.length;
          checkByteCount(byteCount);
          controller.enqueue(chunk);
        },
      });
      return { writable, readable: readable.pipeThrough(counter) };
    },
  });
}
