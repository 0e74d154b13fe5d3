// @ts-check
// Marks the exercises. Keys and feedback are in the page, computed when it was built.
{
  /**
   * Every number that a piece of text could mean: "1,250" is 1250 or 1.25.
   * @param {string} typed
   * @returns {number[]}
   */
  const readings = (typed) => {
    const text = typed.trim().replace(/[−–]/g, "-");
    const ratio = text.split("/");
    if (ratio.length === 2) {
      const [top, bottom] = ratio.map((side) => readings(side)[0]);
      return [top / bottom].filter(Number.isFinite);
    }
    if (text.endsWith("%")) return readings(text.slice(0, -1)).map((value) => value / 100);
    const found = [];
    if (/^[+-]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d*)?$/.test(text)) found.push(text.replace(/[,\s]/g, ""));
    if (/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text)) found.push(text.replace(",", "."));
    return found.map(Number).filter(Number.isFinite);
  };

  /**
   * Whether a value is within so many units of an answer's last decimal place.
   * @type {(value: number, answer: HTMLElement, units: number) => boolean}
   */
  const isWithin = (value, { dataset }, units) => {
    const distance = (/** @type {number} */ key) => Math.abs(value - key) * 10 ** Number(dataset.places);
    const [rounded] = readings(dataset.shown ?? "");
    return distance(Number(dataset.number)) <= units + 1e-9 || distance(rounded) < units - 1e-9;
  };

  /**
   * The prepared answer that the reader gave, or else a sentence.
   * @type {(form: HTMLFormElement, answers: HTMLElement[]) => HTMLElement | [string, string]}
   */
  const mark = (form, answers) => {
    /** @type {HTMLInputElement | null} */
    const input = form.querySelector(".entry input, input:checked");
    if (!input) return ["none", "Choose an answer first."];
    if (input.type === "radio") return answers[Number(input.value)];
    const values = readings(input.value);
    if (!values.length) return ["none", "Enter a number, such as .25, 25% or 1/4."];
    const key = answers.filter((answer) => answer.dataset.verdict === "right");
    const match = [...key, ...answers].find((answer) => values.some((v) => isWithin(v, answer, 0.5)));
    if (match) return match;
    const size = Math.abs(Number(key[0].dataset.number));
    const isClose = values.some((v) => isWithin(v, key[0], 6) && Math.abs(Math.abs(v) - size) < size / 20);
    return isClose
      ? ["wrong", "You are close. Check your rounding, and give the places asked for."]
      : ["wrong", "Try again, or open the worked solution."];
  };

  for (const form of document.forms) {
    const feedback = form.querySelector(".feedback");
    if (!form.matches(".exercise") || !feedback) continue;
    form.addEventListener("input", () => feedback.replaceChildren());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const outcome = mark(form, [.../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-verdict]"))]);
      const [verdict, ...reason] = Array.isArray(outcome)
        ? outcome
        : [outcome.dataset.verdict ?? "", ...outcome.cloneNode(true).childNodes];
      const word = document.createElement("strong");
      word.textContent = { right: "Right. ", wrong: "Not quite. " }[String(verdict)] ?? "";
      feedback.className = `feedback ${verdict}`;
      feedback.replaceChildren(word, ...reason);
    });
  }
}
