for (const article of all("article")) {
  for (const line of all(".marks button", article)) {
    line.addEventListener("click", () => {
      if ("closeUp" in line.dataset) {
        for (const closeUp of all(".close-up", article)) closeUp.hidden = closeUp.dataset.mark !== line.dataset.mark;
        show(article, "close");
      } else if (article.dataset.view === "close") {
        show(article, "both");
      }
      article.querySelector(".stage").scrollIntoView({ block: "nearest" });
    });
  }
  article.querySelector(".scroll")?.addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", article.querySelector(".stage").classList.toggle("scrolled"));
    if (article.dataset.view === "close") show(article, "both");
  });
}
