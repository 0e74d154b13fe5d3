// @ts-check
// Keeps the answer to each open question, and opens the model answer for comparison.
for (const form of document.querySelectorAll("form.open-question")) {
  const part = (/** @type {string} */ selector) => /** @type {any} */ (form.querySelector(selector));
  const [area, feedback] = [part("textarea"), part(".feedback")];
  const keep = (/** @type {boolean} */ done) => {
    part(".on-paper").textContent = area.value;
    work.set(form.id, area.value.trim() ? { text: area.value, done } : undefined);
  };
  // She may have begun to type before this script arrived.
  area.value ||= work.get(form.id)?.text ?? "";
  const keepTyped = () => keep(Boolean(work.get(form.id)?.done));
  if (area.value) keepTyped();
  area.addEventListener("input", () => {
    feedback.replaceChildren();
    keepTyped();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const hasAnswer = Boolean(area.value.trim());
    feedback.textContent = hasAnswer ? "Does yours make the same points as the model answer below?" : "Write your answer first.";
    part("details.solution").open ||= hasAnswer;
    keep(true);
  });
}
