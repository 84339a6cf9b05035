import { parseHTML } from "linkedom";
import { h, render } from "preact";
import { act } from "preact/test-utils";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import english from "../../_locales/en/messages.json";
import { QueryBoundary } from "../../src/ui/components/notices.tsx";
import { usePolling, useQuery } from "../../src/ui/hooks/use-query.ts";

let pendingLoads;

function Page({ search }) {
  const query = useQuery(() => new Promise((resolve, reject) => pendingLoads.push({ resolve, reject })), [search]);
  return h(QueryBoundary, { query }, (value) => value);
}

const renderPage = (search) => act(() => render(h(Page, { search }), document.body));
const settleLoad = (index, method, value) =>
  act(async () => {
    pendingLoads[index][method](value);
    await new Promise(setImmediate);
  });

beforeEach(() => {
  pendingLoads = [];
  vi.stubGlobal("document", parseHTML("<html><body></body></html>").document);
  vi.stubGlobal("messenger", { i18n: { getMessage: (key) => english[key].message } });
});

it("shows the error of a failed load, and clears it after a successful retry", async () => {
  await renderPage("a");
  await settleLoad(0, "reject", new Error("Quota exceeded"));
  expect(document.querySelector("[role=alert]").textContent).toContain("Quota exceeded");
  document.querySelector("button").click();
  await settleLoad(1, "resolve", "Loaded");
  expect(document.body.textContent).toBe("Loaded");
});

it("discards the response to a superseded load", async () => {
  await renderPage("a");
  await renderPage("ab");
  await settleLoad(1, "resolve", "Second");
  await settleLoad(0, "resolve", "First");
  expect(document.body.textContent).toBe("Second");
});

it("polls a query although another one renders the page more often", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const loadCounts = { fast: 0, slow: 0 };
  function PollingPage() {
    usePolling(
      useQuery(async () => ++loadCounts.fast),
      300,
    );
    usePolling(
      useQuery(async () => ++loadCounts.slow),
      500,
    );
    return null;
  }
  await act(() => render(h(PollingPage), document.body));
  for (let step = 0; step < 11; step++) await act(async () => void (await vi.advanceTimersByTimeAsync(100)));
  expect(loadCounts).toEqual({ fast: 4, slow: 3 });
});
