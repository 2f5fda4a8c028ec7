// At full width, scrolls a long capture to one of its changes.
function reveal(article, mark) {
  const stage = article.querySelector(".stage");
  const box = all(`.box[data-mark="${mark}"]`, stage).find((each) => each.offsetParent);
  if (box) stage.scrollTop += box.getBoundingClientRect().top - stage.getBoundingClientRect().top - stage.clientHeight / 3;
}

for (const article of all("article")) {
  for (const line of all(".marks button", article)) {
    line.addEventListener("click", () => {
      if ("closeUp" in line.dataset) {
        for (const closeUp of all(".close-up", article)) closeUp.hidden = closeUp.dataset.mark !== line.dataset.mark;
        if (!article.querySelector(".scrolled")) show(article, "close");
      } else if (article.dataset.view === "close") {
        show(article, "both");
      }
      article.querySelector(".stage").scrollIntoView({ block: "nearest" });
      reveal(article, line.dataset.mark);
    });
  }
  article.querySelector(".scroll")?.addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", article.querySelector(".stage").classList.toggle("scrolled"));
    if (article.dataset.view === "close") show(article, "both");
    reveal(article, article.querySelector(".marks [aria-pressed=true]")?.dataset.mark ?? 1);
  });
}
