// Reloads a page whose release is gone. This script's own address never changes, so it still runs.

const release = document.querySelector("[data-release]")?.getAttribute("data-release");

async function moveOn() {
  // This also replaces the page in the browser's cache.
  const response = await fetch(location.href, { cache: "no-cache" });
  const [, newest] = (await response.text()).match(/data-release="([^"]+)"/) ?? [];
  if (newest && newest !== release) location.reload();
}

const check = () => moveOn().catch(() => {}); // offline, the release that is kept goes on
addEventListener("files-missing", check);
check();
