// On Back a browser refills the box. That is right for a draft, but not for a comment that was posted.
const POSTED = "posted_comment";
const letters = (text) => text.replace(/\s/g, "");

function emptyIfPosted() {
  // Posting leads to the new comment, so one that never arrived stays in the box.
  const posted = document.querySelector(".comment[data-own]:target > p");
  const box = document.getElementById("comment-text");
  try {
    if (posted) sessionStorage.setItem(POSTED, letters(posted.textContent));
    if (box && letters(box.value) === sessionStorage.getItem(POSTED)) box.value = "";
  } catch {
    // Storage is switched off.
  }
}

// The box is refilled just after the page shows.
addEventListener("pageshow", () => setTimeout(emptyIfPosted));
