import type { BannerRequests, FilteringRequests } from "./filtering.ts";
import type { ReviewRequests } from "./review.ts";
import type { SortingRequests } from "./sorting.ts";
import type { TrainingRequests } from "./training.ts";

/** The requests that a page can send to the event page, as function signatures. */
export type Requests = BannerRequests & FilteringRequests & ReviewRequests & SortingRequests & TrainingRequests;
