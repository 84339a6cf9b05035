/** Opens a route of the options page, such as "review". Reuses the tab that shows the page, if any. */
export async function openOptions(route = ""): Promise<void> {
  const url = messenger.runtime.getURL(`options.html#${route}`);
  const page = messenger.extension
    .getViews({ type: "tab" })
    .find(({ location }) => location.pathname === "/options.html");
  const tab = await (page as { messenger?: typeof messenger } | undefined)?.messenger?.tabs.getCurrent();
  if (tab?.id === undefined) await messenger.tabs.create({ url });
  else await messenger.tabs.update(tab.id, { url, active: true });
}
