import type { Thunderbird } from "../../test/harness/index.ts";
import type { ChromeScope, Untyped } from "../../tools/thunderbird-driver/session.ts";

type Job = "classify" | "JUNK" | "GOOD";

/** Passes a whole folder to the filter, as Thunderbird does, and returns the milliseconds until the last callback. */
function timeJob({ window, getFolder, Services, Cc, Ci }: ChromeScope, folderId: string, job: Job): Promise<number> {
  const plugin = Cc["@mozilla.org/messenger/filter-plugin;1?name=bayesianfilter"].getService(Ci.nsIJunkMailPlugin);
  const uris = [...getFolder(folderId).messages].map((header: Untyped) => header.folder.getUriForMsg(header));
  return new Promise((resolve) => {
    const startedAt = window.performance.now();
    let completedCount = 0;
    const trainNext = () =>
      plugin.setMessageClassification(
        uris[completedCount],
        Ci.nsIJunkMailPlugin.UNCLASSIFIED,
        Ci.nsIJunkMailPlugin[job],
        null,
        listener,
      );
    const listener = {
      onMessageClassified(uri: string | null) {
        if (!uri) return;
        if (++completedCount === uris.length) resolve(window.performance.now() - startedAt);
        // The filter is not re-entrant from its callback.
        else if (job !== "classify") Services.tm.dispatchToMainThread(trainNext);
      },
    };
    if (job === "classify") plugin.classifyMessages(uris, null, listener);
    else trainNext();
  });
}

/** Resets Thunderbird's built-in filter, and returns the milliseconds that it takes to train on `folders`. */
export async function timeBuiltInTraining(
  thunderbird: Thunderbird,
  folders: { spam: string; ham: string },
): Promise<number> {
  await thunderbird.runInChrome(({ Cc, Ci }) => {
    Cc["@mozilla.org/messenger/filter-plugin;1?name=bayesianfilter"]
      .getService(Ci.nsIJunkMailPlugin)
      .resetTrainingData();
  });
  return (
    (await thunderbird.runInChrome(timeJob, folders.ham, "GOOD")) +
    (await thunderbird.runInChrome(timeJob, folders.spam, "JUNK"))
  );
}

export function timeBuiltInClassification(thunderbird: Thunderbird, folderId: string): Promise<number> {
  return thunderbird.runInChrome(timeJob, folderId, "classify");
}
