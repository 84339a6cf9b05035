// `state` is each feature's weight (f32), then each one's sum of squared gradients (f32).
// `features` has an f32 for each candidate, feature after feature.
import { addScaledFloats } from "./neighbors";

export function scoreCandidates(
  state: usize,
  features: usize,
  featureCount: u32,
  candidateCount: u32,
  scores: usize,
): void {
  memory.fill(scores, 0, candidateCount * 4);
  for (let i: u32 = 0; i < featureCount; i++) {
    addScaledFloats(scores, features + i * candidateCount * 4, candidateCount, load<f32>(state + i * 4));
  }
}

/** One AdaGrad step. `errors` has an f32 for each candidate. */
export function updateFeatureWeights(
  state: usize,
  features: usize,
  featureCount: u32,
  candidateCount: u32,
  errors: usize,
  rate: f32,
  adagradEpsilon: f32,
): void {
  for (let i: u32 = 0; i < featureCount; i++) {
    let gradient: f32 = 0;
    for (let k: u32 = 0; k < candidateCount; k++) {
      gradient += load<f32>(errors + k * 4) * load<f32>(features + (i * candidateCount + k) * 4);
    }
    const squares = load<f32>(state + (featureCount + i) * 4) + gradient * gradient;
    store<f32>(state + (featureCount + i) * 4, squares);
    store<f32>(state + i * 4, load<f32>(state + i * 4) + (rate * gradient) / sqrt(squares + adagradEpsilon));
  }
}
