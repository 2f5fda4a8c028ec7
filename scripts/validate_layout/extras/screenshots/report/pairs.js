// At full width, scrolls a long capture to one of its changes.
function reveal(article, mark) {
  const stage = article.querySelector(".stage");
  const box = all(`.box[data-mark="${mark}"]`, stage).find((each) => each.offsetParent);
  if (box) stage.scrollTop += box.getBoundingClientRect().top - stage.getBoundingClientRect().top - stage.clientHeight / 3;
}

const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;

// A number that finds no free side shows only while its line of the list is chosen.
function placeNumbers(picture) {
  const boxes = all(".box", picture);
  const areas = boxes.map((box) => box.getBoundingClientRect());
  const { left, right, top, bottom } = picture.getBoundingClientRect();
  const room = { left: left - 8, right: right + 8, top: top - 24, bottom: bottom + 24 };
  const words = all("figcaption", picture.parentNode).map((caption) => {
    const range = document.createRange();
    range.selectNodeContents(caption);
    return range.getBoundingClientRect();
  });
  const numbers = [];
  boxes.forEach((box, index) => {
    const number = box.firstChild;
    const taken = [...areas.filter((area) => !holds(area, areas[index])), ...numbers];
    const isFree = (avoided) => (side) => {
      number.dataset.side = side;
      const place = number.getBoundingClientRect();
      return holds(room, place) && !avoided.some((area) => overlaps(area, place));
    };
    const sides = ["above", "left", "right", "below"];
    number.dataset.side = sides.find(isFree([...taken, ...words])) ?? sides.find(isFree(taken)) ?? "none";
    if (number.dataset.side !== "none") numbers.push(number.getBoundingClientRect());
  });
}

const resized = new ResizeObserver((pictures) => pictures.forEach(({ target }) => placeNumbers(target)));
for (const picture of all(".picture:has(.box)")) resized.observe(picture);

for (const article of all("article")) {
  for (const line of all(".marks button", article)) {
    line.addEventListener("click", () => {
      if ("closeUp" in line.dataset) {
        for (const closeUp of all(".close-up", article)) closeUp.hidden = closeUp.dataset.mark !== line.dataset.mark;
        if (!article.querySelector(".scrolled")) show(article, "close");
      } else if (article.dataset.view === "close") {
        show(article, "both");
      }
      // On a phone the stage is taller than the screen, so it is the change itself that must come into view.
      const closeUp = article.dataset.view === "close" && article.querySelector(".close-up:not([hidden])");
      (closeUp || article.querySelector(".stage")).scrollIntoView({ block: "nearest" });
      reveal(article, line.dataset.mark);
    });
  }
  article.querySelector(".scroll")?.addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", article.querySelector(".stage").classList.toggle("scrolled"));
    if (article.dataset.view === "close") show(article, "both");
    reveal(article, article.querySelector(".marks [aria-pressed=true]")?.dataset.mark ?? 1);
  });
}
