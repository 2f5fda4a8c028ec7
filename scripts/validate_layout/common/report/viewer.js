const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const held = new Map(all("img[data-picture][src]").map((image) => [image.dataset.picture, image]));
for (const image of all("img[data-picture]:not([src])")) image.src = held.get(image.dataset.picture).src;

function show(article, view) {
  article.dataset.view = view;
  for (const button of all("[data-show]", article)) button.setAttribute("aria-pressed", button.dataset.show === view);
}

function divide(overlay, percent) {
  const slider = overlay.querySelector("input");
  slider.value = percent;
  overlay.style.setProperty("--split", `${slider.value}%`);
  overlay.dataset.only = slider.value < 3 ? "second" : slider.value > 97 ? "first" : "";
}

for (const button of all("[data-show]")) {
  button.addEventListener("click", () => show(button.closest("article"), button.dataset.show));
}

// The range input serves the keyboard. Phones move one only by its thumb, so the picture takes the pointer.
for (const overlay of all(".overlay")) {
  const picture = overlay.querySelector(".picture");
  let start = null;
  let dragging = false;
  const follow = (event) => {
    if (!start) return;
    // A finger may be about to scroll, so it must first go sideways.
    const across = Math.abs(event.clientX - start.clientX);
    dragging ||= event.pointerType === "mouse" || across > Math.max(10, 2 * Math.abs(event.clientY - start.clientY));
    const area = picture.getBoundingClientRect();
    if (dragging) divide(overlay, (100 * (event.clientX - area.left)) / area.width);
  };
  picture.addEventListener("pointerdown", (event) => {
    if (overlay.closest("article").dataset.view !== "slider" || event.button) return;
    [start, dragging] = [event, false];
    picture.setPointerCapture(event.pointerId);
    follow(event);
  });
  picture.addEventListener("pointermove", follow);
  for (const name of ["pointerup", "pointercancel"]) picture.addEventListener(name, () => (start = null));
  overlay.addEventListener("input", (event) => divide(overlay, event.target.value));
}

// A line of the list makes its box stand out.
for (const article of all("article")) {
  const lines = all(".marks button", article);
  const pinned = () => lines.find((line) => line.getAttribute("aria-pressed") === "true");
  const light = (line) => {
    for (const box of all(".box", article)) {
      box.classList.toggle("lit", box.dataset.mark === line?.dataset.mark);
      box.classList.toggle("dim", Boolean(line) && box.dataset.mark !== line.dataset.mark);
    }
  };
  for (const line of lines) {
    for (const name of ["mouseenter", "focus"]) line.addEventListener(name, () => light(line));
    for (const name of ["mouseleave", "blur"]) line.addEventListener(name, () => light(pinned()));
    line.addEventListener("click", () => {
      const pin = pinned() !== line || "closeUp" in line.dataset;
      for (const other of lines) other.setAttribute("aria-pressed", pin && other === line);
      light(pinned());
      // With the divider through the box, the place shows in both pictures.
      const box = article.querySelector(`.overlay .box[data-mark="${line.dataset.mark}"]`);
      if (pin && box) divide(box.closest(".overlay"), parseFloat(box.style.left) + parseFloat(box.style.width) / 2);
    });
  }
}
