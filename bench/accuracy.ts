// npm run bench:accuracy [-- PART...]: prints the tables of docs/accuracy.md, and draws its curves.
import { measureAblation } from "./accuracy/ablation.ts";
import { measureCategories, measureRejection } from "./accuracy/categories.ts";
import { drawCurves } from "./accuracy/curves.ts";
import { measureAutomaticMoves, measureFiling, measureFolderScaling } from "./accuracy/filing.ts";
import { measureEmptyJunkFolder, measureFirstContact } from "./accuracy/first-contact.ts";
import { measureNoisyTraining } from "./accuracy/noisy-training.ts";
import { measureSecondOpinion } from "./accuracy/second-opinion.ts";
import { measureSingleLabel } from "./accuracy/single-label.ts";
import { measureRanking, measureVerdicts } from "./accuracy/streams.ts";
import { measureWarnings } from "./accuracy/warnings.ts";
import { printParts } from "./report.ts";

await printParts({
  "first-contact": measureFirstContact,
  warnings: measureWarnings,
  starter: measureEmptyJunkFolder,
  "single-label": measureSingleLabel,
  "second-opinion": measureSecondOpinion,
  ranking: measureRanking,
  verdicts: measureVerdicts,
  curves: drawCurves,
  folders: measureNoisyTraining,
  ablation: measureAblation,
  categories: measureCategories,
  filing: measureFiling,
  "automatic-moves": measureAutomaticMoves,
  "folder-scaling": measureFolderScaling,
  strangers: measureRejection,
});
