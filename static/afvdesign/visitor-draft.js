// A visitor's design waits in the browser, since an invite link opens without it in the address.

const KEY = "hulldown.visitor-design";

export function keepDraft(token) {
  try {
    if (token) localStorage.setItem(KEY, token);
    else localStorage.removeItem(KEY);
  } catch {
    // Without storage the design still travels in the sign-in link.
  }
}

function draft() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

const notice = document.querySelector("[data-visitor-draft]");
const token = draft();
if (notice && token) {
  if (token === document.getElementById("design-token")?.value) {
    keepDraft(null);
  } else {
    notice.querySelector("a").search = new URLSearchParams({ d: token });
    notice.querySelector("button").addEventListener("click", () => {
      keepDraft(null);
      notice.hidden = true;
    });
    notice.hidden = false;
  }
}
