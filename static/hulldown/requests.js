// What every request shares: the CSRF token, and a banner when one fails.
(() => {
  // Signing in from another tab changes the token, so it is read when needed and not when the page was made.
  const csrfToken = () =>
    document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ??
    document.querySelector("meta[name=csrf-token]")?.content ??
    "";

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = csrfToken();
    detail.formData.delete("csrfmiddlewaretoken");
  });
  document.addEventListener(
    "submit",
    ({ target }) => {
      const field = target.querySelector("[name=csrfmiddlewaretoken]");
      if (field) field.value = csrfToken();
    },
    true,
  );

  // Pages keep their state in the address, so where to come back to is known only at the click.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[data-return-here]");
    if (link && !location.pathname.startsWith("/club/")) {
      link.search = new URLSearchParams({ next: location.pathname + location.search });
    }
  });

  document.addEventListener("focusin", ({ target }) => target.matches("[data-select-on-focus]") && target.select());

  for (const link of document.querySelectorAll(".site-header a.nav-link")) {
    if (location.pathname.startsWith(link.pathname) && link.pathname !== "/club/") link.ariaCurrent = "page";
  }

  const banner = document.getElementById("trouble-banner");
  if (!banner) return;
  let failedPath = null;
  const pathOf = (detail) => detail.pathInfo?.requestPath?.split("?")[0];

  function show(detail, text, signedOut = false) {
    failedPath = pathOf(detail);
    banner.querySelector("[data-trouble-text]").textContent = text;
    banner.querySelector("[data-trouble-sign-in]").hidden = !signedOut;
    banner.hidden = false;
  }

  document.addEventListener("htmx:responseError", ({ detail }) => {
    const { xhr } = detail;
    const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
    const text = explained || `The server could not do that (error ${xhr.status}). What you entered is still here.`;
    show(detail, text, xhr.status === 401);
  });
  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, ({ detail }) =>
      show(detail, "No connection to Hulldown. What you entered is still here; try again when it is back."),
    );
  }
  // Only the request that failed clears the banner: a poll that succeeds must not hide a lost save.
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.status < 400 && pathOf(detail) === failedPath) banner.hidden = true;
  });
  banner.querySelector("[data-trouble-close]").addEventListener("click", () => (banner.hidden = true));
})();
