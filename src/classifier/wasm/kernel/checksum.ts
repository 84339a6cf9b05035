/** Continues the checksum `previous`. `length` is a multiple of 8. */
export function computeChecksum(start: usize, length: usize, previous: u32): i32 {
  let sum = u64(previous);
  for (let offset = start; offset < start + length; offset += 8)
    sum = rotl<u64>(sum ^ load<u64>(offset), 29) * 0x9e3779b1;
  return i32(sum ^ (sum >> 32));
}
