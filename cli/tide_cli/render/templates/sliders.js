// Only the chosen report stays in the document, so the other scripts never see the rest.
const sliders = all(".sliders input");
const stage = document.getElementById("choices");
const reports = all(".choice > div");
const valuesOf = (slider) => JSON.parse(slider.dataset.values);
const valueOf = (slider) => valuesOf(slider)[slider.value];

function setSliders(choices) {
  for (const slider of sliders) {
    const place = valuesOf(slider).indexOf(choices.get(slider.name));
    slider.value = place < 0 ? slider.defaultValue : place;
  }
}

function showChoice() {
  if (!stage) return;
  for (const slider of sliders) {
    slider.setAttribute("aria-valuetext", valueOf(slider));
    slider.parentNode.querySelector("output").textContent = valueOf(slider);
    slider.closest(".sliders").hidden = false;
  }
  const report = reports[sliders.reduce((place, slider) => place * (+slider.max + 1) + +slider.value, 0)];
  if (report.parentNode === stage) return;
  // A shorter report must not pull the page, and the slider with it, from under the reader's hand.
  if (stage.childNodes.length === 1) stage.style.minHeight = `${Math.max(innerHeight - stage.getBoundingClientRect().top, 0)}px`;
  stage.replaceChildren(report);
}
